#pragma once

#include <optional>
#include <vector>

#include "verdict/judge.hpp"
#include "verdict/row_judgement.hpp"

namespace gpugate {

// How a judgement stands among others on the same processes.
struct Look {
  std::vector<int> base_rounds;  // for each process, the round that measured it; or empty
  std::vector<int> head_rounds;
  double budget_share = 1;
  std::optional<double> tail;  // of each row, in place of its share of the budget
};

// A verdict in the making: `verdict` has all but its rows, outcome and headline.
struct Assessment {
  Verdict verdict;
  std::vector<RowJudgement> rows;
};

Assessment assess(const Side& base, const Side& head, const JudgeOptions& options,
                  const Look& look = {});

Verdict verdict_of(Assessment assessment);

}  // namespace gpugate
