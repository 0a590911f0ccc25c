#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "model/policy.hpp"
#include "model/results.hpp"
#include "model/verdict.hpp"

namespace gpugate {

struct JudgeOptions {
  Policy policy;
  std::chrono::sys_days today;      // for waivers
  std::optional<bool> interleaved;  // where unset, the processes' dates tell
  // Whether the user's filter and shard take this row in. Unset takes every row. A row that is
  // left out is not `missing`.
  std::function<bool(const std::string& name)> selected;
  int shard_count = 1;  // shards split the false-alarm budget evenly
  // The user narrowed this run by hand, so a pattern that matches nothing in it is no news.
  bool filtered = false;
};

// Compares two sides that are measured already. A base with no process makes every row `new`.
Verdict judge(const Side& base, const Side& head, const JudgeOptions& options);

// Sets `verdict` and `headline` from the rows, failures and doubts. Call it after changing those.
void conclude(Verdict& verdict);

}  // namespace gpugate
