#include <gmock/gmock.h>
#include <algorithm>
#include <functional>

#include "judge/judge.hpp"
#include "judge/rounds/rounds.hpp"
#include "judge/simulated_gate.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Suite quiet_and_noisy{{.name = "quiet"}, {.name = "noisy", .noise = normal(0.06)}};

// Kernels and copies with the spreads measured on H100 hosts.
SimulatedGate gate_of_a_gpu_suite() {
  Suite suite;
  for (const Suite& part :
       {copies({.name = "large"}, 6),
        copies({.name = "middle", .seconds = 20e-6, .noise = normal(0.003)}, 6),
        copies({.name = "small", .seconds = 9e-6, .noise = normal(0.006)}, 6),
        copies({.name = "tiny", .seconds = 4e-6, .noise = normal(0.014)}, 2),
        copies({.name = "pinned", .noise = two_modes(0.02, 0.1, 0.3), .host_bound = true}, 12),
        copies({.name = "pageable", .noise = two_modes(0.15, 0.8, 0.05), .host_bound = true}, 8)}) {
    suite.insert(suite.end(), part.begin(), part.end());
  }
  return {.base_suite = suite,
          .policy = {.limits = {{.pattern = {"pinned*"}, .blind_limit = 0.3},
                                {.pattern = {"pageable*"}, .blind_limit = 1.0}}}};
}

TEST(Rounds, StopAfterTheFirstWhenAllIsDecided) {
  SimulatedGate gate{.base_suite = {{}}};
  EXPECT_EQ(gate.check().verdict, Outcome::pass);
  EXPECT_EQ(gate.requests.size(), 1);
}

TEST(Rounds, RerunOnlyTheUndecidedRows) {
  SimulatedGate gate{.base_suite = quiet_and_noisy};
  EXPECT_EQ(gate.check().verdict, Outcome::pass);
  ASSERT_GT(gate.requests.size(), 1);
  EXPECT_THAT(gate.requests.back().names, testing::ElementsAre("noisy"));
}

TEST(Rounds, CompleteACutFirstRoundForTheRowsThatAreNotSharp) {
  SimulatedGate gate{.base_suite = quiet_and_noisy, .first_processes = 5};
  gate.check();
  EXPECT_EQ(gate.requests.at(1).kind, RoundKind::completion);
  EXPECT_EQ(gate.requests.at(1).processes, 5);
  EXPECT_THAT(gate.requests.at(1).names, testing::ElementsAre("noisy"));
}

TEST(Rounds, CompleteACutFirstRoundWithEveryRowWhereOneLooksSlower) {
  SimulatedGate gate{.base_suite = quiet_and_noisy,
                     .head_suite = slowed(quiet_and_noisy, 2, "noisy"),
                     .first_processes = 5};
  EXPECT_EQ(gate.check().verdict, Outcome::regression);
  EXPECT_THAT(gate.requests.at(1).names, testing::IsEmpty());
}

TEST(Rounds, MissNoSlowdownAndRaiseNoAlarmThroughACut) {
  for (int trial = 0; trial < 20; ++trial) {
    SimulatedGate gate = gate_of_a_gpu_suite();
    gate.first_processes = 5;
    gate.runner.random.seed(trial);
    EXPECT_EQ(gate.check().verdict, Outcome::pass);
    gate.head_suite = slowed(gate.base_suite, 0.01, "large/0");
    EXPECT_EQ(gate.check().verdict, Outcome::regression);
  }
}

TEST(Rounds, FollowASlowdownThatTheFirstIsTooBluntToShow) {
  SimulatedGate gate{.base_suite = copies({.noise = normal(0.02)}, 5)};
  gate.head_suite = slowed(gate.base_suite, 0.04, "kernel/0");
  int caught = 0;
  for (int trial = 0; trial < 40; ++trial) {
    caught += gate.check().verdict == Outcome::regression ? 1 : 0;
  }
  EXPECT_GE(caught, 30);
}

TEST(Rounds, StayInsideTheTimeBudget) {
  SimulatedGate gate{.base_suite = quiet_and_noisy, .budget_seconds = 9};
  const Verdict verdict = gate.check();
  EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
  EXPECT_THAT(texts_of(verdict.notes), Contains(HasSubstr("time budget ran out")));
  EXPECT_LE(gate.spent_seconds, 9);
}

TEST(Rounds, ConfirmASlowdownEvenWithNoTimeLeft) {
  SimulatedGate gate{.base_suite = {{}}, .head_suite = slowed({{}}, 0.01), .budget_seconds = 0};
  const Verdict verdict = gate.check();
  EXPECT_EQ(verdict.verdict, Outcome::regression);
  EXPECT_THAT(render::text_of(verdict.benchmarks[0].reason), HasSubstr("confirmed"));
  EXPECT_EQ(gate.requests.size(), 2);
}

TEST(Rounds, DoNotFailOnASlowdownThatFreshProcessesLack) {
  SimulatedGate gate{.base_suite = {{}}, .meddle = [](RoundResult& result, std::size_t round) {
                       for (Process& process : result.head) {
                         process.rows[0].repetition_seconds[0] *= round == 0 ? 1.05 : 1;
                       }
                     }};
  EXPECT_NE(gate.check().verdict, Outcome::regression);
}

TEST(Rounds, MeasureAgainAfterADisturbance) {
  SimulatedGate gate{.base_suite = {{}}, .meddle = [](RoundResult& result, std::size_t round) {
                       for (Process& process : result.head) {
                         const double slowness = round == 0 ? 1.2 : 1;
                         process.rows[0].other_processes = round == 0 ? 1 : 0;
                         process.rows[0].repetition_seconds[0] *= slowness;
                         *process.control_seconds *= slowness;
                       }
                     }};
  EXPECT_EQ(gate.check().verdict, Outcome::pass);
  EXPECT_EQ(gate.requests.size(), 2);
}

TEST(Rounds, StopAtAnError) {
  SimulatedGate gate{.base_suite = quiet_and_noisy, .meddle = [](RoundResult& result, std::size_t) {
                       result.head[0].rows[0].status = RowStatus::error;
                     }};
  EXPECT_EQ(gate.check().verdict, Outcome::broken);
  EXPECT_EQ(gate.requests.size(), 1);
}

TEST(Rounds, GiveUpWhereMoreProcessesCannotHelp) {
  SimulatedGate gate{.base_suite = {{.noise = normal(0.0001)}}};
  const Side base = gate.runner.baseline(gate.base_suite);
  gate.head_suite = slowed(gate.base_suite, 0.0058);
  EXPECT_EQ(gate.check(base).verdict, Outcome::inconclusive);
  EXPECT_EQ(gate.requests.size(), 1);
}

TEST(Rounds, AskTheBaseForARenamedRowByItsOldName) {
  SimulatedGate gate{.base_suite = {{.name = "old"}},
                     .head_suite = slowed({{.name = "new"}}, 0.02),
                     .policy = {.renames = {{{"old"}, "new"}}}};
  EXPECT_EQ(gate.check().verdict, Outcome::regression);
}

TEST(Rounds, AreNotMisledByAShiftThatBothSidesShare) {
  SimulatedGate gate{.base_suite = quiet_and_noisy, .narrowed_shift = 0.5};
  EXPECT_EQ(gate.check().verdict, Outcome::pass);
}

TEST(Rounds, AreNotMisledByAShiftThatABaselineLacks) {
  SimulatedGate gate{.base_suite = {{.noise = normal(0.02)}}, .narrowed_shift = 0.3};
  for (int trial = 0; trial < 30; ++trial) {
    EXPECT_NE(gate.check(gate.runner.baseline(gate.base_suite)).verdict, Outcome::regression);
  }
}

// The budget is set high, so that breaking it would show in few trials.
TEST(Rounds, ShareOneFalseAlarmBudget) {
  SimulatedGate gate{.base_suite = copies({.noise = normal(0.1)}, 3),
                     .policy = {.threshold = 0, .blind_limit = 0.05, .false_alarm_budget = 0.1}};
  int alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    alarms += gate.check().verdict == Outcome::regression ? 1 : 0;
  }
  EXPECT_LE(alarms, 5);
}

TEST(Rounds, PassAnUnchangedGpuSuiteAndFindNoRegressionInItsStoredNumbers) {
  for (int trial = 0; trial < 10; ++trial) {
    SimulatedGate gate = gate_of_a_gpu_suite();
    gate.runner.random.seed(trial);
    const Side base = gate.runner.baseline(gate.base_suite);
    EXPECT_THAT(render::headline_of(gate.check()), HasSubstr("Nothing is slower"));
    EXPECT_NE(gate.check(base).verdict, Outcome::regression);
    gate.runner.move_to_another_host(1.012);
    EXPECT_NE(gate.check(base).verdict, Outcome::regression);
    EXPECT_EQ(gate.requests.size(), 1);
  }
}

TEST(Rounds, CatchSmallSlowdownsOfAGpuSuiteAgainstEveryReference) {
  for (int trial = 0; trial < 10; ++trial) {
    SimulatedGate gate = gate_of_a_gpu_suite();
    gate.runner.random.seed(trial);
    const Side base = gate.runner.baseline(gate.base_suite);
    gate.head_suite = slowed(gate.base_suite, 0.01, "large/0");
    EXPECT_EQ(gate.check().verdict, Outcome::regression);
    EXPECT_EQ(gate.check(base).verdict, Outcome::regression);
    gate.runner.move_to_another_host(0.988);
    gate.head_suite = slowed(gate.base_suite, 0.045, "large/0");
    EXPECT_EQ(gate.check(base).verdict, Outcome::regression);
  }
}

}  // namespace
}  // namespace gpugate::judge
