#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/suite.hpp"

namespace gpugate {

struct LaunchSettings {
  std::filesystem::path scratch;
  Seconds timeout{};
  Seconds min_time{};  // of a repetition, for rows that do not fix their own iterations
  bool has_card = false;
};

// The command that runs just these benchmarks, which must fit one filter.
Command benchmark_command(const Suite& suite, const SuiteProgram& program,
                          const std::vector<std::string>& benchmarks,
                          const LaunchSettings& settings);

// Runs the benchmarks once each, and returns the text of each result file: one, unless the filter
// had to be split or the program failed. A benchmark that crashes or hangs becomes an error row
// and a failure of the suite, and the rest run without it.
std::vector<std::string> launch(Suite& suite, SuiteProgram& program, const RowTest& wanted,
                                const LaunchSettings& settings);

}  // namespace gpugate
