find_package(GTest REQUIRED)
include(GoogleTest)

if(GPUGATE_BUILD_GATE)
  add_subdirectory(ci)
endif()
