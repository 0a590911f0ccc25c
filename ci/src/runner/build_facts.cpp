#include "runner/build_facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace gpugate {
namespace {

// The rest of the first line that starts with `start`, up to any of `stops`.
std::string cmake_value(const std::filesystem::path& file, const std::string& start,
                        const char* stops = "\r") {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(start)) {
      return line.substr(start.size(), line.find_first_of(stops, start.size()) - start.size());
    }
  }
  return {};
}

std::string cmake_compilers(const std::filesystem::path& cache) {
  const auto version = [&](const char* part) {
    return cmake_value(cache, fmt::format("CMAKE_CACHE_{}_VERSION:INTERNAL=", part));
  };
  const auto folder = cache.parent_path() / "CMakeFiles" /
                      fmt::format("{}.{}.{}", version("MAJOR"), version("MINOR"), version("PATCH"));
  std::string compilers;
  for (const char* language : {"CUDA", "CXX"}) {
    const auto fact = [&](const char* name) {
      return cmake_value(folder / fmt::format("CMake{}Compiler.cmake", language),
                         fmt::format("set(CMAKE_{}_COMPILER_{} \"", language, name), "\"");
    };
    if (const auto maker = fact("ID"); !maker.empty()) {
      compilers += fmt::format("{}{} {}", compilers.empty() ? "" : ", ",
                               maker == "NVIDIA" ? "nvcc" : maker, fact("VERSION"));
    }
  }
  return compilers;
}

}  // namespace

Fingerprint build_facts_of(const std::filesystem::path& program) {
  Fingerprint facts;
  std::error_code ignored;
  for (auto folder = program.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto cache = folder / "CMakeCache.txt";
    if (!std::filesystem::exists(cache, ignored)) {
      continue;
    }
    facts.compiler = cmake_compilers(cache);
    facts.build_type = cmake_value(cache, "CMAKE_BUILD_TYPE:STRING=");
    // Under any other type the flags may come from anywhere, so nothing is claimed.
    const auto flags = cmake_value(cache, "CMAKE_CXX_FLAGS:STRING=") +
                       cmake_value(cache, "CMAKE_CXX_FLAGS_DEBUG:STRING=");
    const auto levels = {"-O1", "-O2", "-O3", "-Os", "-Ofast"};
    if (facts.build_type == "Debug") {
      facts.optimized = std::ranges::any_of(
          levels, [&](const char* level) { return flags.find(level) != std::string::npos; });
    }
    break;
  }
  return facts;
}

}  // namespace gpugate
