#include <gmock/gmock.h>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "judge/history/changes.hpp"
#include "judge/judge.hpp"
#include "judge/rows/metrics.hpp"
#include "judge/simulated_gate.hpp"
#include "model/statistics.hpp"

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

// The names that are not `same`, where the head's samples take `factors` times the base's 100 µs,
// and each side spends that many seconds on the host beside them.
std::vector<std::string> findings(const std::vector<double>& factors, const Draw& base_host,
                                  const Draw& head_host) {
  const auto set_times = [](std::vector<Process>& processes, const std::vector<double>& multiples,
                            const Draw& host) {
    for (Process& process : processes) {
      Row& row = process.rows.front();
      for (const double multiple : multiples) {
        row.sample_seconds.push_back(100e-6 * multiple);
      }
      row.repetition_seconds = {median(row.sample_seconds)};
      row.counters["elapsed_seconds"] = mean(row.sample_seconds) + host();
    }
  };
  SimulatedGate gate{.base_suite = {{}}, .meddle = [&](RoundResult& result, std::size_t) {
                       set_times(result.base, std::vector(factors.size(), 1.0), base_host);
                       set_times(result.head, factors, head_host);
                     }};
  std::vector<std::string> names;
  for (const RowVerdict& row : gate.check().benchmarks) {
    if (row.verdict != RowOutcome::same) {
      names.push_back(row.name);
    }
  }
  return names;
}

TEST(ElapsedTime, IsNotBlamedForAFewSlowSamplesOnTheGpu) {
  const std::vector<double> every_eighth{1, 1, 1, 1, 1, 1, 1, 4};
  EXPECT_THAT(findings(every_eighth, always(10e-6), always(10e-6)), testing::ElementsAre("kernel"));
  EXPECT_THAT(findings(every_eighth, always(10e-6), always(60e-6)),
              testing::ElementsAre("kernel", "kernel [elapsed_seconds]"));
}

TEST(ElapsedTime, AddsNoUndecidedRowBesideASlowerOne) {
  const Draw just_past_the_threshold = [count = 0]() mutable {
    return ++count % 2 == 0 ? 12e-6 : 100e-6;
  };
  EXPECT_THAT(findings({4, 4}, always(10e-6), just_past_the_threshold),
              testing::ElementsAre("kernel"));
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
