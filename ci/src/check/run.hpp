#pragma once

#include <string>
#include <vector>

#include "check/project.hpp"

namespace gpugate {

struct RunOptions {
  MeasureOptions measure;
  std::vector<std::string> programs;  // none for the config's; or one; or a base and a head
  std::string out;
  std::string format = "text";
};

// Each returns the exit code.
int run_programs(const RunOptions& options);
int run_calibration(const MeasureOptions& options, const std::string& program);

// Why a run of one side is broken, a sentence each: by its results alone, and with its crashes.
std::vector<std::string> errors_in(const Side& run);
std::vector<std::string> run_failures(const Session& session, const Side& run);

// Prints the failures, and returns the exit code of `broken`.
int fail_with(const std::vector<std::string>& failures);

}  // namespace gpugate
