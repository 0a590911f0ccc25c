# Writes missing.txt: the Debian package of each library that CMake cannot find. ci/setup.sh reads
# it, so a library counts as present wherever it came from.
cmake_minimum_required(VERSION 3.25)
project(gpugate_probe LANGUAGES CXX)

set(missing "")
macro(probe package target debian_package)
  find_package(${package} CONFIG QUIET)
  if(NOT TARGET ${target} AND NOT TARGET ${package})
    string(APPEND missing "${debian_package}\n")
  endif()
endmacro()

probe(benchmark benchmark::benchmark libbenchmark-dev)
probe(Boost Boost::headers libboost-dev)
probe(CLI11 CLI11::CLI11 libcli11-dev)
probe(fmt fmt::fmt libfmt-dev)
probe(GTest GTest::gtest libgtest-dev)
probe(GTest GTest::gmock libgmock-dev)
probe(nlohmann_json nlohmann_json::nlohmann_json nlohmann-json3-dev)
probe(yaml-cpp yaml-cpp::yaml-cpp libyaml-cpp-dev)
file(WRITE "${PROJECT_BINARY_DIR}/missing.txt" "${missing}")
