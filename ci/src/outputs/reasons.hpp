#pragma once

#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace gpugate {

struct ReasonGroup {
  RowOutcome verdict = RowOutcome::skipped;
  std::string reason;
  std::vector<std::string> titles;
};

// The rows that were skipped, waived or not compared. Reasons that differ only in their
// percentages are one reason, which gives their ranges.
std::vector<ReasonGroup> group_by_reason(const Verdict& verdict);

}  // namespace gpugate
