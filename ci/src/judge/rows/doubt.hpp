#pragma once

#include "judge/rows/pairing.hpp"
#include "judge/statistics/conditions.hpp"
#include "model/outcome.hpp"
#include "model/reason.hpp"

namespace gpugate::judge {

// What the numbers cannot know: a reason to withhold a row's outcome.
struct Doubt {
  Reason reason;        // empty where there is none
  double explains = 0;  // the largest slowdown that it could cause, as a logarithm
  bool passes = false;  // with time, so that a rerun may be free of it
};

// `outcome` is what the numbers say of the row, which both sides must have measured.
Doubt doubt_of(RowOutcome outcome, const RowPair& pair, const Conditions& conditions,
               bool base_is_stored);

}  // namespace gpugate::judge
