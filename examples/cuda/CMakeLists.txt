cmake_minimum_required(VERSION 3.25)

# Compile for this machine's card, where it has one.
find_program(NVIDIA_SMI nvidia-smi)
if(NVIDIA_SMI AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "CUDA architectures")
endif()

project(kernels LANGUAGES CXX CUDA)
find_package(gpugate REQUIRED)
find_package(CUDAToolkit REQUIRED)

add_executable(kernels_bench reduction.cu saxpy.cpp stencil.cu transpose.cu)
target_link_libraries(kernels_bench PRIVATE gpugate::harness_main CUDA::cublas)
