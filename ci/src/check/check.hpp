#pragma once

#include <string>

#include "check/project.hpp"

namespace gpugate {

struct CheckOptions {
  MeasureOptions measure;
  std::string against;
  bool merge_base = false;
  std::string baseline;
  bool record = false;
  bool build_only = false;
  std::string out;
  std::string format = "text";
};

// Builds, tests, measures, compares and reports. Returns the exit code.
int run_check(const CheckOptions& options);

}  // namespace gpugate
