if(GPUGATE_HAS_CUDA)
  add_subdirectory(tracing)
endif()
add_subdirectory(harness)

if(GPUGATE_BUILD_SUITES)
  add_subdirectory(vector_add)
endif()
