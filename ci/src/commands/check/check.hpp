#pragma once

#include <functional>
#include <string>

#include "commands/check/project.hpp"

namespace gpugate::commands {

struct CheckOptions {
  MeasureOptions measure;
  std::string against;
  bool merge_base = false;
  std::string baseline;
  bool record = false;
  bool build_only = false;
  bool condense = false;  // the results of a large suite
  std::string out;
  std::string format = "text";
  std::function<void(const std::string& commit)>
      fetch_commit;  // where the clone lacks it; may be unset
};

// Builds, tests, measures, compares and reports. Returns the exit code.
int run_check(const CheckOptions& options);

// So that an earlier verdict is never taken for this check's, however early it ends.
void remove_earlier_report(const CheckOptions& options, bool in_job = false);

}  // namespace gpugate::commands
