#pragma once

// What the harness learns from the place that registers a benchmark. It is apart from
// registration.hpp, which ties every unoptimised file that includes it to Google Benchmark.

#include <string>

// CMake defines these two for whatever links the harness.
#ifndef GPUGATE_BUILD_TYPE
#define GPUGATE_BUILD_TYPE ""
#endif
#ifndef GPUGATE_NVCC_VERSION
#define GPUGATE_NVCC_VERSION ""
#endif

namespace gpugate::harness {

// How the file that registers a benchmark was compiled. The harness's own build says nothing of
// the measured code.
struct Build {
  const char* type;
  const char* nvcc_version;
  const char* host_compiler;
  bool optimized;
};

// Not inline: each file that includes this has its own.
constexpr Build this_build {
  GPUGATE_BUILD_TYPE, GPUGATE_NVCC_VERSION,
#ifdef __clang__
      "Clang " __clang_version__,
#else
      "GCC " __VERSION__,
#endif
#if defined(__OPTIMIZE__) && !defined(__CUDACC_DEBUG__)
      true,
#else
      false,
#endif
};

// The function's name, from the text of a macro's arguments: the preprocessor would split
// `tile<float, 4>` at its comma.
std::string function_name_in(const char* arguments);

}  // namespace gpugate::harness
