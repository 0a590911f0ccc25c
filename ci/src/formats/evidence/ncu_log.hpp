#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"

namespace gpugate::formats {

struct CountedLaunch {
  std::string kernel;  // as a trace names it
  HardwareCounts hardware;
};

// What Nsight Compute logs with `--csv --page raw --print-units base --print-kernel-base mangled`.
struct NcuLog {
  std::vector<CountedLaunch> launches;  // in the order that they ran
  std::vector<std::string> errors;
};

// The value of its `--metrics` that gives every `HardwareCounter`.
std::string ncu_metrics();

// Passes over whatever it does not know, a line that is cut short included.
NcuLog parse_ncu_log(std::string_view text);

}  // namespace gpugate::formats
