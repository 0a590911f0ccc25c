#include "judge/calibration.hpp"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "judge/judge.hpp"
#include "judge/rounds/rounds.hpp"
#include "judge/rows/assessment.hpp"
#include "judge/rows/row_judgement.hpp"

namespace gpugate::judge {
namespace {

RowCalibration calibrate_row(const RowJudgement& interleaved, const RowJudgement& in_turn) {
  const RowVerdict& row = interleaved.row;
  RowCalibration result{.name = row.name,
                        .seconds = row.head_seconds.value_or(0),
                        .catches_interleaved = row.detectable,
                        .catches_against_baseline = in_turn.row.detectable};
  if (!row.low || std::min(row.base_process_seconds.size(), row.head_process_seconds.size()) < 2) {
    return result;
  }
  result.noise = interleaved.interval.spread;
  if (row.verdict == RowOutcome::inconclusive && row.high >= row.blind_limit) {
    result.needed_blind_limit =
        std::max(blind_limit_to_suit(interleaved.interval), 1.5 * row.blind_limit);
  }
  return result;
}

void conclude_calibration(Calibration& calibration, const Verdict& verdict) {
  std::vector<std::string> moved;
  std::size_t undecided = 0;
  for (const RowVerdict& row : verdict.benchmarks) {
    if (row.verdict == RowOutcome::slower || row.verdict == RowOutcome::faster) {
      moved.push_back(row.name);
    }
    undecided += row.verdict == RowOutcome::inconclusive ? 1 : 0;
  }
  calibration.outcome = Outcome::inconclusive;
  calibration.headline = verdict.headline;
  if (verdict.verdict == Outcome::broken) {
    calibration.outcome = Outcome::broken;
  } else if (!moved.empty()) {
    calibration.headline = because(Why::false_alarms, moved);
  } else if (undecided > 0) {
    calibration.headline = because(Why::needs_reruns, undecided, calibration.rows.size());
  } else if (verdict.verdict == Outcome::pass) {
    calibration.outcome = Outcome::pass;
    calibration.headline = because(Why::quiet_machine);
  }
}

}  // namespace

Calibration calibrate(Experiment experiment) {
  // The sides are judged as two sets of results, with nothing excused and nothing to confirm.
  experiment.reference_kind = ReferenceKind::results;
  experiment.policy.waivers.clear();
  keep_counters(experiment.base, {});
  keep_counters(experiment.head, {});
  experiment.policy.metrics.clear();
  experiment.rounds.clear();
  experiment.interleaved = false;
  const Assessment in_turn = assess_rounds(experiment);
  experiment.interleaved = true;
  const Assessment interleaved = assess_rounds(experiment);
  Calibration calibration;
  for (std::size_t index = 0; index < interleaved.rows.size(); ++index) {
    const RowVerdict& row = interleaved.rows[index].row;
    if (row.head_seconds) {
      calibration.rows.push_back(calibrate_row(interleaved.rows[index], in_turn.rows[index]));
      calibration.processes =
          std::max(calibration.processes, static_cast<int>(row.head_process_seconds.size()));
    }
  }
  const Verdict verdict = judge(experiment);
  calibration.notes = verdict.doubts;
  append(calibration.notes, verdict.notes);
  conclude_calibration(calibration, verdict);
  return calibration;
}

}  // namespace gpugate::judge
