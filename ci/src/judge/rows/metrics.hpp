#pragma once

#include <vector>

#include "judge/policy/acceptances.hpp"
#include "judge/rows/row_judgement.hpp"

namespace gpugate::judge {

// The policy as it holds for one metric: with its threshold, and with only those patterns that end
// in "]". A rule that was written for a row's time says nothing of its memory.
Policy policy_for(const Metric& metric, Policy policy);

// Judges the metrics of rows that both sides measured. A metric whose values vary is judged as a
// time is, by its cost.
class MetricJudge {
 public:
  explicit MetricJudge(const Experiment& experiment);

  // How many of the pair's metrics take a share of the false-alarm budget.
  [[nodiscard]] double tests_of(const RowPair& pair) const;

  // One row for each metric that either side reports. `of_time` is the pair's own verdict.
  [[nodiscard]] std::vector<RowJudgement> judge(const RowPair& pair, RowOutcome of_time,
                                                const Conditions& conditions, double tail,
                                                const AcceptedRows& accepted) const;

 private:
  struct Rules {
    Metric metric;
    bool is_listed = false;  // in the config, so that losing it breaks the run
    Experiment setting;      // holds no process
  };

  std::vector<Rules> rules_;
};

}  // namespace gpugate::judge
