#pragma once

#include <optional>
#include <vector>

#include "judge/rows/row_judgement.hpp"
#include "judge/statistics/conditions.hpp"

namespace gpugate::judge {

// Each row's own verdict, before confirmation and before the run's.
struct Assessment {
  std::vector<RowJudgement> rows;
  std::optional<Conditions> conditions;  // of the whole sides; unset where one has no process

  double tail = 0;  // each end of an interval is wrong with this probability

  [[nodiscard]] bool has(RowOutcome outcome) const;
};

// Compares `base` with `head` under the experiment's policy. They are its sides, or parts of them.
// Without a `tail`, the rows share the false-alarm budget.
Assessment assess(const Experiment& experiment, const Side& base, const Side& head,
                  std::optional<bool> interleaved, std::optional<double> tail = {});

// This run's share, where shards and references split it.
double false_alarm_budget_of(const Experiment& experiment);

}  // namespace gpugate::judge
