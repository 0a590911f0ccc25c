if(NOT GPUGATE_HAS_CUDA)
  add_library(vector_add INTERFACE)
  target_include_directories(vector_add INTERFACE ..)
  return()
endif()

find_package(Threads REQUIRED)

# The modes hold no device code, so tests can link them against a stand-in for the runtime.
add_library(vector_add_modes STATIC)
gpugate_target_defaults(vector_add_modes)
gpugate_add_folder(vector_add_modes modes)
target_include_directories(vector_add_modes PUBLIC ..)
target_link_libraries(vector_add_modes PUBLIC gpugate_cuda Threads::Threads)

file(GLOB kernels CONFIGURE_DEPENDS *.cu)
add_library(vector_add STATIC ${kernels} shape.cpp)
gpugate_target_defaults(vector_add)
target_link_libraries(vector_add PUBLIC vector_add_modes)
