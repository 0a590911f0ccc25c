#pragma once

#include <functional>
#include <vector>

#include "judge/policy/acceptances.hpp"
#include "judge/rows/row_judgement.hpp"

namespace gpugate::judge {

// Judges one row as if its base were slower by the fraction `accepted`.
using JudgeBeyond = std::function<RowJudgement(double accepted)>;

// A row that looks slower is judged again, by what lies beyond its accepted size, so it meets every
// test that any other row meets. Its figures stay those that were measured. Waivers come last.
RowJudgement judge_with_excuses(const JudgeBeyond& judge_beyond, const Covers& covers,
                                const Experiment& experiment, FormerNames former = {});

// Names each acceptance that a row was judged under, and the rows that an old waiver lets through.
Reasons notes_on_excuses(const Verdict& verdict, const std::vector<Acceptance>& acceptances);

// Makes `advice` the first note of a regression. It may be empty.
void say_how_to_accept(Verdict& verdict, const Reason& advice);

bool says_how_to_accept(const Reason& note);

}  // namespace gpugate::judge
