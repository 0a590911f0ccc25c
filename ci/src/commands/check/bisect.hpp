#pragma once

#include <string>
#include <vector>

#include "commands/check/project.hpp"

namespace gpugate::commands {

struct BisectOptions {
  MeasureOptions measure;
  std::string good;
  std::string bad;
};

// Returns 0 where it names one commit, 3 where it cannot, and 4 where an end cannot be measured.
int run_bisect(const BisectOptions& options);

// Whether the output of `git bisect` ends the search, and on which commits: one where it found the
// first bad one, several where skipped commits hide it. None while it goes on.
std::vector<std::string> suspects_in(const std::string& output);

}  // namespace gpugate::commands
