#pragma once

#include <vector>

#include "evidence/activity.hpp"
#include "model/evidence.hpp"

namespace gpugate {

// Sums up what one iteration of a benchmark did.
Trace trace_of(std::vector<Activity> activities);

}  // namespace gpugate
