#pragma once

#include <set>
#include <string>

#include "judge/rows/assessment.hpp"

namespace gpugate::judge {

// The stopping rule of a comparison. In a long suite, rows that are sharp halfway through the first
// round leave it. It turns to the baseline's commit where stored numbers leave a row open, reruns
// undecided and disturbed rows while the time budget lasts, and has each slowdown measured again on
// fresh processes.
NextStep until_decided(const Experiment& experiment, const FitsBudget& fits_budget);

// The assessment of all rounds so far.
Assessment assess_rounds(const Experiment& experiment);

// The rows that are slower in `assessment`, and that the last round showed slower by itself.
std::set<std::string> confirmed_slowdowns(const Experiment& experiment,
                                          const Assessment& assessment);

// The part of the false-alarm budget that the test after each round may spend.
double budget_share_of_a_round(const Experiment& experiment);

}  // namespace gpugate::judge
