# Compiles each installed header alone, and runs the program through its imported target.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
find_package(gpugate 0.1 REQUIRED)

file(GLOB_RECURSE headers RELATIVE "${CMAKE_PREFIX_PATH}/include" "${CMAKE_PREFIX_PATH}/include/*.hpp")
add_library(headers OBJECT)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE "${PROJECT_BINARY_DIR}/${header}.cpp")
endforeach()
target_compile_options(headers PRIVATE -Wall -Wextra -Werror)
target_link_libraries(headers PRIVATE gpugate::harness)

add_custom_target(version ALL COMMAND gpugate::gpugate --version VERBATIM)
