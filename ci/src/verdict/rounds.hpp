#pragma once

#include <functional>
#include <string>
#include <vector>

#include "verdict/judge.hpp"

namespace gpugate {

struct RoundRequest {
  std::vector<std::string> names;       // the head's `Row::name`s; empty asks for every row
  int processes = 0;                    // a side
  std::string purpose;                  // for the progress line: "confirming 2 slowdowns"
  std::vector<std::string> base_names;  // the same rows as the base calls them, after renames
};

struct RoundResult {
  std::vector<Process> base;  // empty where the base is stored
  std::vector<Process> head;
};

// The world outside the statistics.
struct Measurer {
  std::function<RoundResult(const RoundRequest&)> measure;
  std::function<bool(const RoundRequest&)> fits_budget;
};

// Measures every row, then reruns the undecided and disturbed ones while the time budget lasts,
// and confirms each slowdown on fresh processes. All rounds share one false-alarm budget.
// `base` comes in holding a stored baseline or nothing; both sides gain the processes measured.
Verdict judge_in_rounds(Side& base, Side& head, int first_processes, const Measurer& measurer,
                        const JudgeOptions& options);

}  // namespace gpugate
