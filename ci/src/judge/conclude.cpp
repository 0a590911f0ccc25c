#include <algorithm>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>
#include <variant>

#include "judge/judge.hpp"

namespace gpugate::judge {
namespace {

// The rows with one outcome.
struct Tally {
  std::size_t count = 0;
  const RowVerdict* worst = nullptr;
};

std::pair<Outcome, Reason> conclusion_of(const Verdict& verdict) {
  std::map<RowOutcome, Tally> tallies;
  for (const RowVerdict& row : verdict.benchmarks) {
    Tally& tally = tallies[row.verdict];
    if (++tally.count == 1 || row.change > tally.worst->change) {
      tally.worst = &row;
    }
  }
  if (!verdict.failures.empty()) {
    return {Outcome::broken, because(Why::broken_by, verdict.failures.front())};
  }
  if (const auto [count, worst] = tallies[RowOutcome::error]; count > 0) {
    return {Outcome::broken, because(Why::rows_in_error, worst->name, count)};
  }
  if (const auto [count, worst] = tallies[RowOutcome::missing]; count > 0) {
    return {Outcome::broken, because(Why::rows_missing, worst->name, count)};
  }
  if (const auto [count, worst] = tallies[RowOutcome::slower]; count > 0) {
    const bool all_are_times = std::ranges::none_of(verdict.benchmarks, [](const RowVerdict& row) {
      return row.metric && row.verdict == RowOutcome::slower;
    });
    const Better better = worst->metric ? worst->metric->of.better : Better::lower;
    return {Outcome::regression,
            because(all_are_times ? Why::rows_slower : Why::rows_worse, worst->name, count,
                    change_of_value(worst->change.value_or(0), better))};
  }
  if (!verdict.doubts.empty()) {
    return {Outcome::inconclusive, because(Why::cannot_tell, verdict.doubts.front())};
  }
  if (const auto [count, worst] = tallies[RowOutcome::inconclusive]; count > 0) {
    return {Outcome::inconclusive, because(Why::rows_undecided, worst->name, count, worst->reason)};
  }
  std::size_t judged = 0;
  std::size_t measured = 0;
  for (const RowVerdict& row : verdict.benchmarks) {
    judged += !row.metric && was_judged(row.verdict) ? 1 : 0;
    measured += !row.metric && row.verdict != RowOutcome::skipped ? 1 : 0;
  }
  if (tallies[RowOutcome::waived].count > 0) {
    return {Outcome::pass, because(Why::only_waived, judged, measured)};
  }
  if (verdict.shard && verdict.benchmarks.empty()) {
    return {Outcome::pass, because(Why::empty_shard)};
  }
  if (judged == 0) {
    return {Outcome::inconclusive, because(Why::cannot_tell, because(Why::no_comparable_base))};
  }
  return {Outcome::pass, because(Why::nothing_slower, judged, measured)};
}

// A reason may lie inside another, as where part of the slowdown is accepted.
void withhold_wider_limit(Reason& reason) {
  constexpr std::size_t proposed_limit = 2;
  if (reason.code == Why::too_noisy && reason.values.size() > proposed_limit) {
    reason.values[proposed_limit] = 0.0;
  }
  for (Reason::Value& value : reason.values) {
    if (auto* const inner = std::get_if<Reasons>(&value)) {
      std::ranges::for_each(*inner, withhold_wider_limit);
    }
  }
}

}  // namespace

void conclude(Verdict& verdict) {
  for (RowVerdict& row : verdict.benchmarks) {
    if (row.change > row.threshold) {  // a wider blind limit would let it pass
      withhold_wider_limit(row.reason);
    }
  }
  std::stable_partition(verdict.benchmarks.begin(), verdict.benchmarks.end(),
                        [](const RowVerdict& row) { return !row.metric; });
  std::tie(verdict.verdict, verdict.headline) = conclusion_of(verdict);
}

}  // namespace gpugate::judge
