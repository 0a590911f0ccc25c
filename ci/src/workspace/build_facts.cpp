#include "workspace/build_facts.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

namespace gpugate::workspace {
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

bool mentions_optimisation(std::istream& lines) {
  const auto levels = {"-O1", "-O2", "-O3", "-Os", "-Oz", "-Ofast", "-O "};
  for (std::string line; std::getline(lines, line);) {
    line += ' ';
    if (std::ranges::any_of(levels, [&](auto level) { return line.find(level) != line.npos; })) {
      return true;
    }
  }
  return false;
}

// Ninja's or Make's files, which hold the flags that the project itself adds.
std::vector<std::filesystem::path> flag_files(const std::filesystem::path& build) {
  std::vector<std::filesystem::path> files{build / "build.ninja"};
  std::ifstream targets(build / "CMakeFiles/TargetDirectories.txt");
  for (std::string folder; std::getline(targets, folder);) {
    files.push_back(std::filesystem::path(folder) / "flags.make");
  }
  std::erase_if(files, [](const auto& file) { return !std::ifstream(file).is_open(); });
  return files;
}

// Known only for a Debug build, and for one of no type, to which CMake adds no optimisation.
std::optional<bool> is_optimized(const std::filesystem::path& cache, const Fingerprint& facts) {
  const bool is_debug = facts.build_type == "Debug";
  // nvcc optimises device code unless it is told not to.
  const bool is_plain = facts.build_type.empty() && !facts.compiler.starts_with("nvcc") &&
                        cmake_value(cache, "CMAKE_CONFIGURATION_TYPES:STRING=").empty();
  if (!is_debug && !is_plain) {
    return std::nullopt;
  }
  const auto files = flag_files(cache.parent_path());
  std::istringstream cached(cmake_value(cache, "CMAKE_CXX_FLAGS:STRING=") + ' ' +
                            cmake_value(cache, "CMAKE_CXX_FLAGS_DEBUG:STRING="));
  if (mentions_optimisation(cached)) {
    return true;
  }
  const bool project_optimizes = std::ranges::any_of(files, [](const auto& file) {
    std::ifstream lines(file);
    return mentions_optimisation(lines);
  });
  // The flag may belong to another target, so it proves nothing.
  return is_debug || (!files.empty() && !project_optimizes) ? std::optional(false) : std::nullopt;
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
    facts.optimized = is_optimized(cache, facts);
    break;
  }
  return facts;
}

}  // namespace gpugate::workspace
