#include <gmock/gmock.h>
#include <functional>
#include <random>

#include "judge/history/changes.hpp"
#include "judge/judge.hpp"
#include "judge/rows/metrics.hpp"
#include "judge/simulated_gate.hpp"

namespace gpugate::judge {
namespace {

using Draw = std::function<double()>;

Draw always(double value) {
  return [value] { return value; };
}

Draw around(double value, unsigned seed) {
  return [value, random = std::mt19937(seed)]() mutable {
    return std::lognormal_distribution(std::log(value), 0.005)(random);
  };
}

void add_counter(std::vector<Process>& processes, const Draw& draw) {
  for (Process& process : processes) {
    for (Row& row : process.rows) {
      row.counters["count"] = draw();
    }
  }
}

// Of a gate that measures in rounds, with one benchmark whose time does not change.
RowVerdict gated(Metric metric, const Draw& base, const Draw& head) {
  metric.counter = "count";
  SimulatedGate gate{.base_suite = {{}},
                     .policy = {.metrics = {metric}},
                     .meddle = [&](RoundResult& result, std::size_t) {
                       add_counter(result.base, base);
                       add_counter(result.head, head);
                     }};
  return gate.check().benchmarks.at(1);
}

TEST(Metrics, AnExactOneIsHeldToItsThresholdAlone) {
  const Metric metric{.exact = true, .threshold = 0.1};
  EXPECT_EQ(gated(metric, always(1000), always(1099)).verdict, RowOutcome::same);
  EXPECT_EQ(gated(metric, always(1000), always(1101)).verdict, RowOutcome::slower);
  EXPECT_EQ(gated(metric, always(1000), always(899)).verdict, RowOutcome::faster);
}

TEST(Metrics, ANoisyOneIsJudgedLikeATimeInItsOwnDirection) {
  for (const bool exact : {false, true}) {
    const Metric metric{.better = Better::higher, .exact = exact};
    for (unsigned seed = 0; seed < 20; ++seed) {
      EXPECT_EQ(gated(metric, around(50, seed), around(50, seed + 100)).verdict, RowOutcome::same);
    }
    const RowVerdict row = gated(metric, around(50, 1), around(40, 2));
    EXPECT_EQ(row.verdict, RowOutcome::slower);
    EXPECT_NEAR(row.metric.value().head.value(), 40, 0.4);
    EXPECT_FALSE(row.head_seconds);
    EXPECT_EQ(gated(metric, around(50, 1), around(60, 2)).verdict, RowOutcome::faster);
  }
}

TEST(Metrics, ZeroAndNegativeValuesAreJudgedToo) {
  EXPECT_EQ(gated({}, always(0), always(0)).verdict, RowOutcome::same);
  EXPECT_EQ(gated({}, always(0), always(3)).change, 3);
  EXPECT_EQ(gated({}, always(0), around(900, 1)).verdict, RowOutcome::slower);
  EXPECT_EQ(gated({}, always(3), always(0)).verdict, RowOutcome::faster);
  EXPECT_EQ(gated({}, always(-4), always(-2)).verdict, RowOutcome::slower);
  EXPECT_EQ(gated({.better = Better::higher}, always(3), always(0)).verdict, RowOutcome::slower);
  EXPECT_EQ(gated({.better = Better::higher}, always(0), always(3)).verdict, RowOutcome::faster);
  const Draw zero_or_one = [count = 0]() mutable { return ++count % 2; };
  EXPECT_EQ(gated({}, zero_or_one, zero_or_one).verdict, RowOutcome::not_comparable);
}

TEST(Metrics, AHistoryPlacesTheStepOfANoisyOne) {
  Runner runner;
  Series series{.machine = "card", .metrics = {{.counter = "count", .better = Better::higher}}};
  for (unsigned commit = 0; commit < 40; ++commit) {
    std::vector<Process> processes = runner.side({{}}, 5).processes;
    add_counter(processes, around(commit < 25 ? 50 : 45, commit));
    series.commits.push_back(
        {std::to_string(commit), [processes](Reasons& /*notes*/) { return processes; }});
  }
  const History history = detect_changes({series}, {});
  ASSERT_EQ(history.changes.size(), 1);
  EXPECT_EQ(history.changes[0].name, "kernel [count]");
  EXPECT_EQ(history.changes[0].at, "25");
  EXPECT_NEAR(history.changes[0].change, 50.0 / 45 - 1, 0.005);
  EXPECT_NEAR(history.trends.at(1).values.back(), 45, 0.5);
}

}  // namespace
}  // namespace gpugate::judge
