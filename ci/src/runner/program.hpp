#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "system/subprocess.hpp"

namespace gpugate {

using Seconds = std::chrono::duration<double>;

// A Google Benchmark program, as it is to be started.
struct Program {
  std::vector<std::string> argv;
  Environment env;
  std::filesystem::path cwd;  // absolute
  std::string quick;          // the filter of its quick set; empty takes every row
  std::string origin;         // where `quick` was written
};

// The file that holds its code: the program, or the script that an interpreter is given.
std::filesystem::path file_of(const Program& program);

// Starts it without the variables that only the gate may set.
Command command_of(const Program& program, Seconds timeout);

// Whether the user has set one of Google Benchmark's flags, as "benchmark_min_time".
bool sets_flag(const Program& program, const std::string& flag);

// A sentence on how a program ended, with the last of what it wrote to stderr.
std::string ending_sentence(const Program& program, const CommandResult& result);

struct Listing {
  std::vector<std::string> benchmarks;  // as the program names them, less the harness's control
  std::string problem;                  // why it could not list them
  Seconds elapsed{};
};

Listing list_benchmarks(const Program& program, Seconds timeout);

}  // namespace gpugate
