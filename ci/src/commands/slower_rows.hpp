#pragma once

#include <vector>

#include "model/counters.hpp"
#include "model/experiment.hpp"

namespace gpugate::commands {

// For `Plan::slower_rows`: judges the experiment, and returns the rows that will get causes.
std::vector<SlowerRow> slower_rows_of(const Experiment& experiment);

}  // namespace gpugate::commands
