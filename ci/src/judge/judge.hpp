#pragma once

#include <optional>
#include <vector>

#include "judge/statistics/conditions.hpp"
#include "model/experiment.hpp"
#include "model/verdict.hpp"

namespace gpugate::judge {

// The one place where an experiment becomes a verdict. Where the gate ran both sides, a
// slowdown counts only if the last round confirmed it.
Verdict judge(const Experiment& experiment);

// Joins the verdicts of one check's references. Of a row that several judged, the worst stays.
Verdict join_references(std::vector<Verdict> verdicts);

// Says so where the baseline's own commit, which is the experiment's base, no longer takes the
// stored times. Far slower on the same machine, it may share a slowdown with the head: that is a
// doubt.
void compare_with_stored(const Side& baseline, Experiment& experiment);

// What a later check will lack, with this run for its baseline.
Reasons baseline_warnings(const Side& run, const Policy& policy);

// Why a run of one side is broken, by its results alone.
Reasons errors_in(const Side& run);

// Sets the outcome from the rows, failures and doubts.
void conclude(Verdict& verdict);

// Adds the failures, doubts and notes that concern the whole run, to a verdict that has its rows.
// `conditions` are those of the whole sides, and unset where one has no process.
void add_remarks(Verdict& verdict, const Experiment& experiment,
                 const std::optional<Conditions>& conditions);

// Joins the verdicts of shards and of machine classes. A missing or doubled shard, a row judged
// twice on one machine class, or parts that measured different commits make the result `broken`.
// It is the whole that is accepted, so `how_to_accept` stands in for that advice of the parts.
Verdict merge_verdicts(std::vector<VerdictPart> parts, const Reason& how_to_accept = {});

}  // namespace gpugate::judge
