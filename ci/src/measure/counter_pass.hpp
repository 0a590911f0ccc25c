#pragma once

#include <vector>

#include "measure/launch.hpp"
#include "measure/suite.hpp"
#include "model/counters.hpp"
#include "model/evidence.hpp"

namespace gpugate::measure {

// A side's programs, and what tracing them gave.
struct TracedSuite {
  const Suite& suite;
  Evidence& evidence;
};

// Runs slower rows once more on each side, and adds their kernels' hardware counters to their
// traces. It takes `rows` in order, for as long as its time lasts. What it could not read, and why,
// goes into the head's `counter_gaps`.
void add_counters(const std::vector<SlowerRow>& rows, const TracedSuite& base,
                  const TracedSuite& head, const LaunchSettings& settings);

}  // namespace gpugate::measure
