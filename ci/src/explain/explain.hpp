#pragma once

#include <vector>

#include "model/policy.hpp"
#include "model/verdict.hpp"

namespace gpugate::explain {

// The rows that `explain` seeks causes for: those that fail the gate first, and then the worst.
std::vector<SlowerRow> slower_rows(const Verdict& verdict, const Side& base,
                                   const std::vector<Rename>& renames = {});

// Fills in `causes` and `code_excerpts` for the rows that were measured slower, `timeline` for the
// head's rows, and notes for the gaps in either side's evidence. It changes no verdict. Call it
// once.
void explain(Verdict& verdict, const Side& base, const Side& head,
             const std::vector<Rename>& renames = {});

}  // namespace gpugate::explain
