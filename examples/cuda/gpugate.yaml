# How `gpugate check` builds, tests and measures this project.
version: 1

build:
  - cmake -S . -B build/gpugate -DCMAKE_BUILD_TYPE=Release
  - cmake --build build/gpugate --parallel "$(nproc)"

benchmarks:
  - command: [build/gpugate/kernels_bench]
