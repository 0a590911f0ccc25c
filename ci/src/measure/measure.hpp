#pragma once

#include "measure/plan.hpp"

namespace gpugate::measure {

// Each of these holds the card while programs run, and throws `InputError` for a bad filter and a
// result folder that cannot be written.

Survey survey(const Plan& plan);

// One experiment for each reference. What goes wrong with the programs is in those.
Experiments measure(const Plan& plan);

// An experiment that `failures` ended before anything was measured.
Experiment stopped_by(const Plan& plan, Reasons failures);

}  // namespace gpugate::measure
