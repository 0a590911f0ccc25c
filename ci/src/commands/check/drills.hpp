#pragma once

#include <string>
#include <vector>

#include "commands/check/project.hpp"
#include "model/outcome.hpp"

namespace gpugate::commands {

struct DrillOptions {
  MeasureOptions measure;
  std::string program;  // empty for the one named *_drills in build/bin
  std::vector<std::string> only;
  int unchanged = 0;
  bool no_faults = false;
  std::string out;
};

// Returns 0 where every run ended as it should, 1 where one did not, and 3 where one was skipped.
int run_drills(const DrillOptions& options);

}  // namespace gpugate::commands
