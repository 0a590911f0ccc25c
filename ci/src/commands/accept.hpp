#pragma once

#include <string>
#include <vector>

namespace gpugate::commands {

struct AcceptOptions {
  std::vector<std::string> verdicts;  // as `merge` takes them; none takes the last check's
  std::string reason;
  std::string filter;  // empty takes every slower row
  std::string config;
};

// Writes the verdict's slowdowns into a new acceptance. Throws `InputError` where there is none.
void run_accept(const AcceptOptions& options);

}  // namespace gpugate::commands
