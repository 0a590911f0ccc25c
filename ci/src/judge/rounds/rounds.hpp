#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "judge/rows/assessment.hpp"
#include "model/experiment.hpp"

namespace gpugate::judge {

// The stopping rule of a comparison. In a long suite, rows that are sharp halfway through the first
// round leave it. It reruns undecided rows while the time budget lasts, and open rows past it. Each
// slowdown is measured again on fresh processes. Stored numbers get one round.
NextStep until_decided(const Experiment& experiment, const FitsBudget& fits_budget);

// The assessment of all rounds so far.
Assessment assess_rounds(const Experiment& experiment);

// The rows that are slower in `assessment`, and that the last round showed slower by itself.
std::set<std::string> confirmed_slowdowns(const Experiment& experiment,
                                          const Assessment& assessment);

enum class Level : std::uint8_t { good, bad, unsure };

// Which end of the range a commit is like. `row` compares it with the good end, and `slowdown` is
// the bad end's change. The line lies halfway between the two, and the interval must clear it.
Level level_of(const RowVerdict& row, double slowdown);

// What the row is called once all of `renames` have landed.
std::string final_name_of(const RowVerdict& row, const std::vector<Rename>& renames);

// The stopping rule of one step of a search: it measures on while the row of this final name is
// like neither end.
StoppingRule until_placed(const std::string& name, double slowdown);

}  // namespace gpugate::judge
