#include "judge/rows/metrics.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <utility>

#include "judge/constants.hpp"
#include "judge/policy/rules.hpp"
#include "model/program_rows.hpp"
#include "model/statistics.hpp"

namespace gpugate::judge {
namespace {

std::vector<double> counter_in(const SideRow& side, const Metric& metric) {
  std::vector<double> values;
  for (const Observation& observation : side.observations) {
    if (const auto value = counter_of(*observation.row, metric.counter)) {
      values.push_back(*value);
    }
  }
  return values;
}

MetricValues values_of(const RowPair& pair, const Metric& metric) {
  const auto middle = [](const std::vector<double>& all) {
    return all.empty() ? std::nullopt : std::optional(median(all));
  };
  std::vector<double> base = counter_in(pair.base, metric);
  std::vector<double> head = counter_in(pair.head, metric);
  return {metric, pair.name, middle(base), middle(head), std::move(base), std::move(head)};
}

bool is_steady(const MetricValues& values) {
  const auto is_constant = [](const std::vector<double>& all) {
    return std::ranges::adjacent_find(all, std::not_equal_to{}) == all.end();
  };
  return is_constant(values.base_processes) && is_constant(values.head_processes);
}

// Statistics work on logarithms, and a metric that is said to be exact needs none while it is.
bool needs_statistics(const MetricValues& values) {
  return values.base && values.head && !(values.of.exact && is_steady(values)) &&
         std::ranges::min(values.base_processes) > 0 && std::ranges::min(values.head_processes) > 0;
}

// The side, with the metric's cost in place of its time. The new rows are kept in `rows`.
SideRow as_costs(const SideRow& side, const Metric& metric, std::deque<Row>& rows) {
  SideRow costs{.name = side.name, .disturbance = side.disturbance};
  for (const Observation& observation : side.observations) {
    const Row& row = *observation.row;
    if (const auto value = counter_of(row, metric.counter)) {
      rows.push_back({.name = row.name,
                      .repetition_seconds = {cost_of(*value, metric.better)},
                      .batch = row.batch,
                      .host_bound = is_elapsed_time(metric) ? true : row.host_bound,
                      .samples = row.samples,
                      .throttled_samples = row.throttled_samples,
                      .other_processes = row.other_processes});
      costs.observations.push_back(observe(*observation.process, rows.back()));
    }
  }
  return costs;
}

RowJudgement judge_by_costs(const RowPair& pair, MetricValues values, const Conditions& conditions,
                            double tail, const Experiment& setting, double accepted) {
  std::deque<Row> rows;
  RowJudgement judgement =
      judge_paired_row({metric_row_name(pair.name, values.of), as_costs(pair.base, values.of, rows),
                        as_costs(pair.head, values.of, rows)},
                       conditions, tail, setting, accepted);
  RowVerdict& row = judgement.row;
  values.base = cost_of(*std::exchange(row.base_seconds, {}), values.of.better);
  values.head = cost_of(*std::exchange(row.head_seconds, {}), values.of.better);
  row.base_process_seconds.clear();
  row.head_process_seconds.clear();
  row.metric = std::move(values);
  return judgement;
}

// The interval reaches from the kindest pairing of a base value with a head value to the harshest.
// For an exact metric, that is one number.
void judge_by_range(RowVerdict& row, double accepted) {
  const MetricValues& values = *row.metric;
  const auto change = [&](double from, double to) {
    return change_beyond(worsening(from, to, values.of.better), accepted);
  };
  const auto base = std::ranges::minmax(values.base_processes);
  const auto head = std::ranges::minmax(values.head_processes);
  const auto ends = std::ranges::minmax({change(base.max, head.min), change(base.min, head.max)});
  row.change = change(*values.base, *values.head);
  row.low = ends.min;
  row.high = ends.max;
  row.detectable = row.threshold + *row.change - ends.min;
  const Reason only_ranges =
      plain("its values vary and are not all above zero, so only their ranges can be compared");
  const bool is_seen =
      values.of.exact ||
      std::min(values.base_processes.size(), values.head_processes.size()) >= enough_processes;
  if (ends.min > row.threshold) {
    row.verdict = is_seen ? RowOutcome::slower : RowOutcome::inconclusive;
    row.reason = is_seen ? why::slower_by(ends.min) : only_ranges;
  } else if (ends.max < -row.threshold && is_seen) {
    row.verdict = RowOutcome::faster;
    row.reason = why::faster_by(-ends.max);
  } else if (ends.max <= row.threshold) {
    row.verdict = RowOutcome::same;
  } else {
    row.verdict = RowOutcome::not_comparable;
    row.reason = only_ranges;
  }
}

RowJudgement judge_directly(const RowPair& pair, const MetricValues& values, bool is_listed,
                            const Conditions& conditions, const Experiment& setting,
                            double accepted) {
  RowJudgement judgement{.row = {.name = metric_row_name(pair.name, values.of),
                                 .metric = values,
                                 .base_name = pair.base.name}};
  RowVerdict& row = judgement.row;
  const Limits limits = limits_for(row.name, setting.policy);
  row.threshold = limits.threshold;
  row.blind_limit = limits.blind_limit;
  if (!values.base) {
    row.verdict = RowOutcome::added;
    row.reason = plain("the base does not report this counter");
  } else if (!values.head) {
    row.verdict = removal_for(row.name, setting.policy) != nullptr ? RowOutcome::skipped
                  : is_listed                                      ? RowOutcome::missing
                                                                   : RowOutcome::inconclusive;
    row.reason = plain("the base reports this counter, but the head does not",
                       "if that is meant, list it under removals in the config");
  } else {
    judge_by_range(row, accepted);
    // Another toolkit's libraries may well ask for other amounts.
    if (setting.base.is_baseline && row.verdict == RowOutcome::slower &&
        !conditions.toolchain.empty() && std::log1p(*row.low) <= largest_shift) {
      row.verdict = RowOutcome::inconclusive;
      row.reason = plain(fmt::format("slower, but {} since the baseline", conditions.toolchain),
                         "check it with --against, then record the baseline again");
    }
    judgement.is_sharp = row.verdict == RowOutcome::same;
  }
  return judgement;
}

// A metric is not slow or fast.
void restate_for_a_metric(Reason& reason, Better better) {
  if (reason.code == Why::slower_by || reason.code == Why::faster_by) {
    const bool is_worse = reason.code == Why::slower_by;
    const double change = std::get<double>(reason.values.front()) * (is_worse ? 1 : -1);
    reason = (is_worse ? why::worse_by : why::better_by)(std::abs(change_of_value(change, better)));
  }
}

// The least rise that counts, as a share of the base's value.
double least_rise_of(const RowPair& pair, const MetricValues& values) {
  const BuiltInMetric* const built_in = built_in_metric(values.of.counter);
  const Row& row = *pair.base.observations.front().row;
  if (is_elapsed_time(values.of)) {
    return built_in->least_rise / std::max(row.batch, 1) / *values.base;
  }
  return built_in != nullptr && part_of(row.tags)
             ? built_in->least_rise / std::max(values.base.value_or(0), 1.0)
             : 0;
}

// The elapsed time answers only for what the row's own time does not. This is how much of the
// base's elapsed time the rise of that explains. Both are means over a process's samples.
double explained_rise_of(const RowPair& pair, const MetricValues& values) {
  const MeanChange own = mean_change_of(pair.base.observations, pair.head.observations);
  return std::max(own.usual_rise_seconds, 0.0) / *values.base;
}

// With its wide threshold, it needs little of the false-alarm budget.
double budget_share_of(const Metric& metric) { return is_elapsed_time(metric) ? 0.1 : 1; }

}  // namespace

Policy policy_for(const Metric& metric, Policy policy) {
  const auto is_for_times = [](const Pattern& pattern) { return !pattern.text.ends_with(']'); };
  policy.threshold = metric.threshold.value_or(policy.threshold);
  std::erase_if(policy.limits, [&](const auto& rule) { return is_for_times(rule.pattern); });
  std::erase_if(policy.removals, is_for_times);
  return policy;
}

MetricJudge::MetricJudge(const Experiment& experiment) {
  for (const Metric& metric : judged_metrics(experiment.policy)) {
    rules_.push_back({metric,
                      std::ranges::count(experiment.policy.metrics, metric) > 0,
                      {.base = {.is_baseline = experiment.base.is_baseline},
                       .policy = policy_for(metric, experiment.policy)}});
  }
}

double MetricJudge::tests_of(const RowPair& pair) const {
  double tests = 0;
  for (const Rules& rules : rules_) {
    tests += needs_statistics(values_of(pair, rules.metric)) ? budget_share_of(rules.metric) : 0;
  }
  return tests;
}

std::vector<RowJudgement> MetricJudge::judge(const RowPair& pair, RowOutcome of_time,
                                             const Conditions& conditions, double tail,
                                             const AcceptedRows& accepted) const {
  std::vector<RowJudgement> judgements;
  for (const Rules& rules : rules_) {
    const MetricValues values = values_of(pair, rules.metric);
    const bool is_elapsed = is_elapsed_time(rules.metric);
    if (!conditions.other_class.empty() ||
        !(is_elapsed ? needs_statistics(values) : values.base || values.head)) {
      continue;
    }
    Experiment setting = rules.setting;
    const double explained = is_elapsed ? explained_rise_of(pair, values) : 0;
    setting.policy.threshold =
        explained + std::max(setting.policy.threshold * (1 + explained),
                             rules.is_listed ? 0 : least_rise_of(pair, values));
    if (is_elapsed) {  // it is noisy, and is never left undecided for that
      setting.policy.blind_limit = 100 * (1 + setting.policy.threshold);
    }
    const auto judge_beyond = [&](double size) {
      RowJudgement judgement =
          needs_statistics(values)
              ? judge_by_costs(pair, values, conditions, tail * budget_share_of(rules.metric),
                               setting, size)
              : judge_directly(pair, values, rules.is_listed, conditions, setting, size);
      restate_for_a_metric(judgement.row.reason, rules.metric.better);
      return judgement;
    };
    RowJudgement judgement =
        judge_with_grants(judge_beyond, accepted.of(pair, rules.metric.counter));
    const RowVerdict& row = judgement.row;
    // A gain, or a doubt about the machine, is the row's own to tell. Nor does a doubt add anything
    // to a row that is slower itself.
    const bool is_idle_doubt =
        row.verdict == RowOutcome::not_comparable ||
        (row.verdict == RowOutcome::inconclusive && of_time == RowOutcome::slower);
    const bool matters = row.change > row.threshold
                             ? !is_idle_doubt
                             : row.verdict == RowOutcome::same || row.verdict == RowOutcome::waived;
    if (!is_elapsed || matters) {
      judgement.is_sharp |= is_elapsed && row.verdict == RowOutcome::same && !judgement.worth_rerun;
      judgements.push_back(std::move(judgement));
    }
  }
  return judgements;
}

}  // namespace gpugate::judge
