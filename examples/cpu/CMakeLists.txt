cmake_minimum_required(VERSION 3.25)
project(search LANGUAGES CXX)
find_package(benchmark REQUIRED)
find_package(gpugate REQUIRED)

add_library(search search.cpp)

# One benchmark on the harness, and one in plain Google Benchmark, as a project may have already.
add_executable(lookup_bench lookup_bench.cpp)
target_link_libraries(lookup_bench PRIVATE search gpugate::harness_main)
add_executable(evens_bench evens_bench.cpp)
target_link_libraries(evens_bench PRIVATE search benchmark::benchmark_main)

enable_testing()
add_executable(search_test search_test.cpp)
target_link_libraries(search_test PRIVATE search)
add_test(NAME search COMMAND search_test)
