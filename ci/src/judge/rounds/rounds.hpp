#pragma once

#include <set>
#include <string>

#include "judge/rows/assessment.hpp"

namespace gpugate::judge {

// The stopping rule of a comparison. In a long suite, rows that are sharp halfway through the first
// round leave it. It reruns undecided and disturbed rows while the time budget lasts, and has each
// slowdown measured again on fresh processes. Stored numbers get one round.
NextStep until_decided(const Experiment& experiment, const FitsBudget& fits_budget);

// The assessment of all rounds so far.
Assessment assess_rounds(const Experiment& experiment);

// The rows that are slower in `assessment`, and that the last round showed slower by itself.
std::set<std::string> confirmed_slowdowns(const Experiment& experiment,
                                          const Assessment& assessment);

}  // namespace gpugate::judge
