#pragma once

#include <string>
#include <vector>

#include "commands/check/project.hpp"

namespace gpugate::commands {

struct RunOptions {
  MeasureOptions measure;
  std::vector<std::string> programs;  // none for the config's; or one; or a base and a head
  std::string out;
  std::string format = "text";
};

// Each returns the exit code.
int run_programs(const RunOptions& options);
int run_calibration(const MeasureOptions& options, const std::string& program);

}  // namespace gpugate::commands
