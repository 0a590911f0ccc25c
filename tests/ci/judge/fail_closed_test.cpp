#include <gmock/gmock.h>
#include <array>
#include <cmath>

#include "judge/simulated_gate.hpp"
#include "render/wording/reason_text.hpp"

namespace gpugate::judge {
namespace {

using testing::HasSubstr;

TEST(Doubts, NeverHideATenfoldTimeInAnyMix) {
  for (unsigned mix = 0; mix < 512; ++mix) {
    const auto has = [&](unsigned doubt) { return (mix >> doubt & 1U) != 0; };
    const bool is_stored = has(0);
    Suite suite = copies({}, 5);
    suite.push_back({.name = "row", .noise = normal(has(1) ? 0.2 : 0.001), .host_bound = has(2)});
    SimulatedGate gate{.base_suite = suite, .head_suite = slowed(suite, 9, "row")};
    gate.runner.random.seed(mix);
    gate.runner.has_control = has(3);
    gate.runner.fingerprint.optimized = true;
    gate.policy.blind_limit = has(4) ? 20 : 0.1;
    const Side baseline = is_stored ? gate.runner.baseline(suite) : Side{};
    gate.meddle = [&](RoundResult& result, std::size_t /*round*/) {
      for (Process& process : result.head) {
        process.rows.back().other_processes = has(5) ? 1 : 0;
        process.fingerprint.driver += has(6) ? "1" : "";
        process.fingerprint.optimized = !has(7);
        process.fingerprint.card_id += has(8) ? "'" : "";
      }
    };
    EXPECT_EQ(gate.check(baseline).verdict, Outcome::regression) << mix;
  }
}

Verdict with_slow_processes(int slow, int processes, double factor = 10, double spread = 0.001) {
  const Suite suite{{.noise = normal(spread)}};
  Sides sides = Runner().interleaved(suite, suite, processes);
  for (int index = 0; index < slow; ++index) {
    sides.head.processes.at(index).rows[0].repetition_seconds = {300e-6 * factor};
  }
  return judge(sides.base, sides.head, {});
}

TEST(SlowProcesses, LeaveARowOpenAndThenMakeItSlower) {
  EXPECT_TRUE(is_open(with_slow_processes(1, 10)));
  const Verdict verdict = with_slow_processes(12, 60);
  EXPECT_EQ(verdict.verdict, Outcome::regression);
  EXPECT_NEAR(verdict.benchmarks[0].change.value(), 1.8, 0.01);
  EXPECT_THAT(render::text_of(verdict.benchmarks[0].reason), HasSubstr("add 180% to its mean"));
}

TEST(SlowProcesses, ThatNeverComeAgainAreOnlyAWarning) {
  EXPECT_TRUE(is_open(with_slow_processes(1, 29, 100)));
  const Verdict verdict = with_slow_processes(1, 30, 100);
  EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
  EXPECT_FALSE(is_open(verdict));
  EXPECT_TRUE(is_open(with_slow_processes(4, 40, 30)));
}

TEST(AnOpenRow, IsMeasuredPastTheBudgetButMereNoiseIsNot) {
  for (const auto& [spread, measures_on] : {std::pair(0.05, false), {0.2, true}}) {
    SimulatedGate gate{.base_suite = {{.noise = normal(spread)}},
                       .policy = {.blind_limit = 0.02},
                       .budget_seconds = 0};
    const Verdict verdict = gate.check();
    EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
    EXPECT_FALSE(is_open(verdict));
    EXPECT_EQ(gate.requests.size() > 1, measures_on);
  }
}

TEST(AnOpenRow, EndsOverAQuarterOrOverItsBlindLimit) {
  EXPECT_FALSE(is_open(RowVerdict{.high = 0.24, .blind_limit = 0.1}));
  EXPECT_TRUE(is_open(RowVerdict{.high = 0.26, .blind_limit = 0.1}));
  EXPECT_FALSE(is_open(RowVerdict{.high = 0.9, .blind_limit = 1}));
  EXPECT_TRUE(is_open(RowVerdict{.blind_limit = 1}));
}

TEST(LessWork, InTheSameTimeLeavesARowOpenButInLessTimePasses) {
  for (const auto& [change, outcome] :
       {std::pair(0.0, Outcome::inconclusive), {-0.75, Outcome::pass}}) {
    Sides sides = Runner().interleaved({{}}, slowed({{}}, change));
    for (const auto& [side, items] : {std::pair(&sides.base, 4000), {&sides.head, 1000}}) {
      for (Process& process : side->processes) {
        process.rows[0].items = items;
      }
    }
    const Verdict verdict = judge(sides.base, sides.head, {});
    EXPECT_EQ(verdict.verdict, outcome);
    EXPECT_EQ(is_open(verdict), outcome != Outcome::pass);
  }
}

TEST(SlowProcesses, AreNoDoubtUnderTheBlindLimitButStillARegression) {
  EXPECT_EQ(with_slow_processes(2, 45, 3).verdict, Outcome::pass);
  EXPECT_EQ(with_slow_processes(2, 45, 4).verdict, Outcome::inconclusive);
  EXPECT_EQ(with_slow_processes(20, 400, 2).verdict, Outcome::regression);
}

TEST(SlowProcesses, AreFollowedUntilTheyFail) {
  int count = 0;
  SimulatedGate gate{.base_suite = {{}}, .budget_seconds = 200};
  gate.head_suite[0].noise = [&](Random& random) {
    return (++count % 5 == 0 ? std::log(10) : 0) + normal(0.0003)(random);
  };
  EXPECT_EQ(gate.check().verdict, Outcome::regression);
}

TEST(SlowProcesses, OnBothSidesRaiseNoAlarm) {
  SimulatedGate gate{.base_suite = copies({.noise = two_modes(0.001, 2.3, 0.1)}, 5),
                     .budget_seconds = 200};
  for (int trial = 0; trial < 100; ++trial) {
    EXPECT_NE(gate.check().verdict, Outcome::regression);
  }
}

TEST(Stalls, ThatTripleTheMeanFailUnlessTheBaseHasThemToo) {
  const Suite suite{{.repetitions = 5}};
  Sides sides = Runner().interleaved(suite, suite);
  for (const auto& [side, outcome] :
       {std::pair(&sides.head, Outcome::regression), {&sides.base, Outcome::pass}}) {
    for (Process& process : side->processes) {
      process.rows[0].repetition_seconds[2] *= 11;
    }
    EXPECT_EQ(judge(sides.base, sides.head, {}).verdict, outcome);
  }
}

TEST(Stalls, InHalfTheProcessesDoNotPass) {
  const Suite suite{{.repetitions = 5}};
  Sides sides = Runner().interleaved(suite, suite);
  for (Process& process : std::span(sides.head.processes).first(5)) {
    process.rows[0].repetition_seconds[2] *= 100;
  }
  EXPECT_EQ(judge(sides.base, sides.head, {}).verdict, Outcome::inconclusive);
}

TEST(Namesakes, ThatGainAMemberDoNotPass) {
  Sides sides = Runner().interleaved({{.name = "k#1"}, {.name = "k#2"}},
                                     {{.name = "k#1"}, {.name = "k#2"}, {.name = "k#3"}});
  EXPECT_THAT(render::headline_of(judge(sides.base, sides.head, {})),
              HasSubstr("called k has changed"));
}

TEST(ASlowdownThatNeedsAnotherRowBeforeIt, IsConfirmedOnWholeProcesses) {
  SimulatedGate gate{.base_suite = copies({}, 3), .budget_seconds = 0};
  gate.meddle = [](RoundResult& result, std::size_t /*round*/) {
    for (Process& process : result.head) {
      process.rows.back().repetition_seconds[0] *= process.rows.size() == 3 ? 3 : 1;
    }
  };
  EXPECT_EQ(gate.check().verdict, Outcome::regression);
}

TEST(AWideBlindLimit, CatchesAsMuchAsTheDefault) {
  SimulatedGate gate{.base_suite = {{.noise = normal(0.1)}}, .policy = {.blind_limit = 1}};
  gate.head_suite = slowed(gate.base_suite, 0.15);
  gate.budget_seconds = 200;
  int caught = 0;
  for (int trial = 0; trial < 100; ++trial) {
    caught += gate.check().verdict == Outcome::regression ? 1 : 0;
  }
  EXPECT_GE(caught, 88);
}

TEST(ARowThatIsNotCompared, IsOpenWhateverItsTime) {
  const Suite suite{{}, {.name = "copy", .host_bound = true}};
  for (const double change : {0.0, 2.0}) {
    Runner runner;
    const Side base = runner.baseline(suite);
    Side batched = runner.side(slowed(suite, change, "copy"));
    for (Process& process : batched.processes) {
      process.rows[1].batch = 8;
    }
    EXPECT_TRUE(is_open(judge(base, batched, {})));
    runner.move_to_another_host(1);
    EXPECT_TRUE(is_open(judge(base, runner.side(slowed(suite, change, "copy")), {})));
  }
}

TEST(ANoisyRow, DoesNotPassAgainstABaselineWithADoubledTime) {
  const Suite suite{{}, {.name = "copy", .noise = normal(0.2), .host_bound = true}};
  SimulatedGate gate{.base_suite = suite, .head_suite = slowed(suite, 1.2, "copy")};
  for (int trial = 0; trial < 50; ++trial) {
    EXPECT_NE(gate.check(gate.runner.baseline(suite)).verdict, Outcome::pass);
  }
}

TEST(APass, SaysHowManyRowsWereJudged) {
  const Sides sides = Runner().interleaved(copies({}, 2), copies({}, 3));
  EXPECT_THAT(render::headline_of(judge(sides.base, sides.head, {})),
              HasSubstr("2 of 3 benchmarks judged"));
}

}  // namespace
}  // namespace gpugate::judge
