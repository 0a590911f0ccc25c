#include <gmock/gmock.h>
#include <array>
#include <cmath>

#include "judge/simulated_gate.hpp"
#include "render/wording/reason_text.hpp"

namespace gpugate::judge {
namespace {

using testing::HasSubstr;

// A CI job is green on `inconclusive`, so only `regression` will do.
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

TEST(SlowProcesses, AreOneOutlierThenADoubtThenARegression) {
  EXPECT_EQ(with_slow_processes(1, 10).verdict, Outcome::pass);
  EXPECT_EQ(with_slow_processes(2, 10).verdict, Outcome::inconclusive);
  const Verdict verdict = with_slow_processes(12, 60);
  EXPECT_EQ(verdict.verdict, Outcome::regression);
  EXPECT_NEAR(verdict.benchmarks[0].change.value(), 1.8, 0.01);
  EXPECT_THAT(render::text_of(verdict.benchmarks[0].reason),
              HasSubstr("12 of the head's 60 processes took about 900% longer"));
}

TEST(SlowProcesses, CountFromFourInAHundred) {
  EXPECT_EQ(with_slow_processes(3, 100).verdict, Outcome::pass);
  EXPECT_EQ(with_slow_processes(5, 100).verdict, Outcome::inconclusive);
}

TEST(SlowProcesses, AreNoDoubtUnderTheBlindLimitButStillARegression) {
  EXPECT_EQ(with_slow_processes(2, 45, 3).verdict, Outcome::pass);
  EXPECT_EQ(with_slow_processes(2, 45, 4).verdict, Outcome::inconclusive);
  EXPECT_EQ(with_slow_processes(20, 400, 2).verdict, Outcome::regression);
}

TEST(SlowProcesses, LieFiveDeviationsOut) {
  const auto reason_at = [](double deviations) {
    return with_slow_processes(20, 400, std::exp(0.2 * deviations), 0.2).benchmarks[0].reason.code;
  };
  EXPECT_NE(reason_at(4), Why::slow_at_times);
  EXPECT_EQ(reason_at(7), Why::slow_at_times);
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

TEST(ARowThatIsNotCompared, DoesNotPassWithATripledTime) {
  const Suite suite{{}, {.name = "copy", .host_bound = true}};
  for (const auto& [change, outcome] :
       {std::pair(1.5, Outcome::pass), {2.0, Outcome::inconclusive}}) {
    Runner runner;
    const Side base = runner.baseline(suite);
    Side batched = runner.side(slowed(suite, change, "copy"));
    for (Process& process : batched.processes) {
      process.rows[1].batch = 8;
    }
    EXPECT_EQ(judge(base, batched, {}).verdict, outcome);
    runner.move_to_another_host(1);
    EXPECT_EQ(judge(base, runner.side(slowed(suite, change, "copy")), {}).verdict, outcome);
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
