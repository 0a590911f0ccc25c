if(NOT TARGET gpugate_profiler)
  return()
endif()

# Programs for test_tracing_on_gpu.py.
add_executable(plain_vector_add plain_vector_add.cu)
add_executable(traced_work traced_work.cu)
target_link_libraries(traced_work PRIVATE gpugate_tracing)
