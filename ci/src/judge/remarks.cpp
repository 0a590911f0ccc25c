#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <string_view>

#include "judge/constants.hpp"
#include "judge/judge.hpp"
#include "judge/policy/rules.hpp"
#include "judge/rows/disturbance.hpp"

namespace gpugate::judge {
namespace {

constexpr double speed_up_worth_recording = 0.05;

void add_failures(Verdict& verdict, const Experiment& experiment) {
  verdict.failures = experiment.failures;
  // A change that mends a crash of its base commit must not be blamed for it.
  const bool excused =
      experiment.reference_kind == ReferenceKind::commit || experiment.base.is_baseline;
  for (const Reason& failure : experiment.base_failures) {
    (excused ? verdict.notes : verdict.failures).push_back(because(Why::base_failed, failure));
  }
  const bool ran = std::ranges::any_of(verdict.benchmarks, [](const RowVerdict& row) {
    return row.head_seconds || row.verdict == RowOutcome::error;
  });
  if (!ran && verdict.failures.empty()) {
    const bool is_shard = experiment.shard && experiment.shard->count > 1;
    (is_shard ? verdict.notes : verdict.failures)
        .push_back(because(is_shard ? Why::idle_shard : Why::nothing_measured));
  } else if (!experiment.narrowed) {
    // Under a filter, one program of several may well have no row.
    for (const Process& process : experiment.head.processes) {
      if (process.rows.empty()) {
        verdict.failures.push_back(because(Why::empty_result, process.source));
      }
    }
  }
}

void remark_on_patterns(Verdict& verdict, const Experiment& experiment) {
  if (experiment.narrowed && experiment.listed.empty()) {
    return;  // a pattern may match a row that was not run
  }
  std::set<std::string> names = experiment.listed;
  for (const Side* side : {&experiment.base, &experiment.head}) {
    names.merge(row_names_in(*side));
    names.merge(former_names_in(*side));
  }
  std::set<std::string> of_metrics;
  for (const Metric& metric : judged_metrics(experiment.policy)) {
    for (const std::string& name : names) {
      of_metrics.insert(metric_row_name(name, metric));
    }
  }
  names.merge(of_metrics);
  append(verdict.notes, unmatched_patterns(experiment.policy, names));
}

// A mistyped counter would never be judged.
void remark_on_metrics(Verdict& verdict, const Experiment& experiment) {
  const bool compared = std::ranges::any_of(verdict.benchmarks,
                                            [](const auto& row) { return row.change.has_value(); });
  for (const Metric& metric : experiment.policy.metrics) {
    const auto is_its_row = [&](const auto& row) { return row.metric && row.metric->of == metric; };
    if (compared && metric.judged && std::ranges::none_of(verdict.benchmarks, is_its_row)) {
      verdict.notes.push_back(because(Why::dead_metric, metric.counter));
    }
  }
}

void remark_on_side(Verdict& verdict, const Side& side, std::string_view title) {
  if (const std::optional<Reason> disturbance = disturbance_of(side)) {
    verdict.notes.push_back(because(Why::side_disturbed, title, *disturbance));
  } else if (std::ranges::any_of(side.processes, had_company)) {
    add_once(verdict.notes, because(Why::card_shared));
  }
  if (std::ranges::any_of(side.processes,
                          [](const Process& one) { return one.fingerprint.optimized == false; })) {
    verdict.doubts.push_back(because(Why::unoptimized, title));
  }
}

void remark_on_conditions(Verdict& verdict, const Side& base, const Conditions& conditions) {
  Reasons& notes = verdict.notes;
  if (!conditions.other_class.empty()) {
    // Sides that ran together on one machine differ in class only by what their code did.
    (conditions.interleaved ? verdict.doubts : notes)
        .push_back(because(Why::classes_differ, conditions.other_class));
    return;
  }
  if (conditions.other_card) {
    notes.push_back(because(Why::cards_differ));
  }
  if (!conditions.interleaved && std::ranges::any_of(verdict.benchmarks, [](const auto& row) {
        return row.low.has_value();
      })) {
    notes.push_back(because(Why::not_interleaved));
  }
  if (conditions.control_shift &&
      (conditions.other_card || std::abs(*conditions.control_shift) > card_shift)) {
    notes.push_back(because(Why::control_differs, std::expm1(*conditions.control_shift)));
  }
  if (!conditions.toolchain.empty()) {
    notes.push_back(
        because(base.is_baseline ? Why::toolchain_since_baseline : Why::toolchain_between_sides,
                conditions.toolchain));
  }
}

void doubt_shifted_namesakes(Verdict& verdict, const Side& base) {
  const std::set<std::string> shared = former_names_in(base);
  for (const RowVerdict& row : verdict.benchmarks) {
    const std::string name = row.name.substr(0, row.name.rfind('#'));
    if (row.verdict == RowOutcome::added && name != row.name && shared.contains(name)) {
      add_once(verdict.doubts, because(Why::namesakes_changed, name));
    }
  }
}

void remark_on_rows(Verdict& verdict, const Side& base) {
  const auto lone = std::ranges::count_if(verdict.benchmarks, [](const RowVerdict& row) {
    return row.low && !row.metric &&
           std::min(row.base_process_seconds.size(), row.head_process_seconds.size()) < 2;
  });
  if (lone > 0) {
    verdict.notes.push_back(because(Why::lone_process, lone));
  }
  const auto much_faster = std::ranges::count_if(verdict.benchmarks, [](const RowVerdict& row) {
    return row.verdict == RowOutcome::faster && row.change < -speed_up_worth_recording;
  });
  if (base.is_baseline && much_faster > 0) {
    verdict.notes.push_back(because(Why::beats_baseline, much_faster, speed_up_worth_recording));
  }
}

}  // namespace

void add_remarks(Verdict& verdict, const Experiment& experiment,
                 const std::optional<Conditions>& conditions) {
  // A shard with no row needed no reference, so what that lacks is for the others to say.
  if (!experiment.shard || !verdict.benchmarks.empty()) {
    verdict.doubts = experiment.doubts;
    verdict.notes = experiment.notes;
  }
  add_failures(verdict, experiment);
  remark_on_patterns(verdict, experiment);
  remark_on_metrics(verdict, experiment);
  remark_on_side(verdict, experiment.base, "base");
  remark_on_side(verdict, experiment.rebuilt, "baseline's commit");
  remark_on_side(verdict, experiment.head, "head");
  if (conditions) {
    remark_on_conditions(verdict, experiment.base, *conditions);
  }
  doubt_shifted_namesakes(verdict, experiment.base);
  remark_on_rows(verdict, experiment.base);
  append(verdict.notes, expired_waivers(experiment.policy, experiment.day));
  if (experiment.out_of_time) {
    verdict.notes.push_back(because(Why::out_of_time));
  }
}

}  // namespace gpugate::judge
