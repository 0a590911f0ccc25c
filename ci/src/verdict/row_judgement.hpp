#pragma once

#include <string>

#include "verdict/interval.hpp"
#include "verdict/judge.hpp"
#include "verdict/pairing.hpp"

namespace gpugate {

struct RowJudgement {
  RowVerdict row;
  std::string base_name;
  Interval interval;         // where the row has one
  bool worth_rerun = false;  // it is undecided, and more processes could decide it
};

// A row that is not measured on both sides, or is in error in the head.
RowJudgement judge_unpaired_row(const RowPair& pair, const Policy& policy);

// A row measured on both sides. Each end of its interval is wrong with probability `tail`.
RowJudgement judge_paired_row(const RowPair& pair, const Setting& setting, bool base_is_stored,
                              double tail, const JudgeOptions& options);

// A round blind limit that a row with this much noise would meet in nearly every unchanged run.
double blind_limit_to_suit(const Interval& interval);

}  // namespace gpugate
