#pragma once

#include <string>

#include "judge/rows/assessment.hpp"

namespace gpugate::judge {

// Stored numbers screen, and the baseline's commit decides: it runs on this machine, in turns with
// the head, which tells slower code from a slower machine.

// The commit that most rows of a baseline were recorded at. It may be empty, or end in "-dirty".
std::string commit_of(const Side& baseline);

// Replaces the rows that stored numbers left open by their comparison of `head` with `rebuilt`.
void decide_by_commit(Assessment& assessment, const Experiment& experiment, const Side& rebuilt,
                      const Side& head, double tail);

// Which moved, the code or the machine; and what only stored numbers were there for.
Reasons notes_on_commit(const Experiment& experiment, const Assessment& assessment);

// What a later check will lack, with this run for its baseline.
Reasons baseline_warnings(const Side& run, const Policy& policy);

}  // namespace gpugate::judge
