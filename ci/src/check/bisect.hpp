#pragma once

#include <string>

#include "check/project.hpp"

namespace gpugate {

struct BisectOptions {
  MeasureOptions measure;
  std::string good;
  std::string bad;
};

// Returns 0 where it names one commit, 3 where it cannot, and 4 where an end cannot be measured.
int run_bisect(const BisectOptions& options);

}  // namespace gpugate
