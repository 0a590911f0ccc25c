#include <algorithm>
#include <cmath>
#include <cstddef>

#include "judge/rounds/rounds.hpp"
#include "judge/rows/row_judgement.hpp"

namespace gpugate::judge {

Level level_of(const RowVerdict& row, double slowdown) {
  const double halfway = std::sqrt(1 + slowdown) - 1;  // times vary by factors
  if (row.low && *row.low > halfway) {
    return Level::bad;
  }
  return row.high && *row.high < halfway ? Level::good : Level::unsure;
}

std::string final_name_of(const RowVerdict& row, const std::vector<Rename>& renames) {
  const std::string benchmark = name_after_renames(row.benchmark(), renames);
  return row.metric ? metric_row_name(benchmark, row.metric->of) : benchmark;
}

StoppingRule until_placed(const std::string& name, double slowdown) {
  return [=](const Experiment& experiment, const FitsBudget& fits_budget) {
    constexpr std::size_t most_rounds_a_commit = 4;
    if (experiment.rounds.empty()) {
      return NextStep{Round{.processes = experiment.processes}};
    }
    const std::vector<Rename>& renames = experiment.policy.renames;
    const bool is_open =
        std::ranges::any_of(assess_rounds(experiment).rows, [&](const RowJudgement& one) {
          return final_name_of(one.row, renames) == name &&
                 outcome_with(one.row.verdict) != Outcome::broken &&
                 level_of(one.row, slowdown) == Level::unsure;
        });
    const Round again{.kind = RoundKind::rerun, .processes = experiment.processes};
    return is_open && experiment.rounds.size() < most_rounds_a_commit && fits_budget(again)
               ? NextStep{again}
               : NextStep{};
  };
}

}  // namespace gpugate::judge
