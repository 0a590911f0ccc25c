#include "judge/judge.hpp"

#include <gmock/gmock.h>
#include <algorithm>
#include <cmath>

#include "judge/simulated_machine.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Scenario {
  std::string name;
  Noise noise;
  int base_processes = 10;
  int head_processes = 10;
  double drift = 0;
  bool in_turns = false;
};

void PrintTo(const Scenario& scenario, std::ostream* stream) { *stream << scenario.name; }

class Simulation : public testing::TestWithParam<Scenario> {
 protected:
  static Verdict judge_thousand_rows(double change, const Policy& policy) {
    const Scenario& scenario = GetParam();
    const Suite suite = copies({.noise = scenario.noise}, 1000);
    Runner runner{.drift = scenario.drift, .has_control = false};
    const int pairs = std::max(scenario.base_processes, scenario.head_processes);
    Sides sides = scenario.in_turns
                      ? runner.in_turns(suite, slowed(suite, change), normal(0.1), pairs)
                      : runner.interleaved(suite, slowed(suite, change), pairs);
    sides.base.processes.resize(scenario.base_processes);
    sides.head.processes.resize(scenario.head_processes);
    return judge(sides.base, sides.head, {.interleaved = true, .policy = policy});
  }
};

TEST_P(Simulation, AThousandUnchangedRowsRaiseNoAlarm) {
  EXPECT_EQ(count_of(judge_thousand_rows(0, {}), RowOutcome::slower), 0);
}

// A budget of 20 expects 10 of the 1,000 intervals to lie above the truth, and 10 below.
TEST_P(Simulation, IntervalsMissTheTruthNoMoreOftenThanBudgeted) {
  const Verdict verdict = judge_thousand_rows(0, {.threshold = 0, .false_alarm_budget = 20});
  EXPECT_LE(count_of(verdict, RowOutcome::slower) + count_of(verdict, RowOutcome::faster), 32);
}

TEST_P(Simulation, ADoubledTimeIsCaught) {
  EXPECT_GE(count_of(judge_thousand_rows(1, {}), RowOutcome::slower), 990);
}

double in_ticks(Random& random) { return std::log(std::round(50.5 + normal(0.4)(random)) / 50); }

INSTANTIATE_TEST_SUITE_P(
    Noises, Simulation,
    testing::Values(Scenario{"Normal", normal(0.03)}, Scenario{"HeavyTails", heavy_tails(0.01)},
                    Scenario{"TwoModes", two_modes(0.002, 0.08, 0.5)},
                    Scenario{"Outliers", two_modes(0.01, 0.8, 0.03)}, Scenario{"Ticks", in_ticks},
                    Scenario{"Drift", normal(0.005), 10, 10, 0.003},
                    Scenario{"UnequalSides", normal(0.03), 20, 4},
                    Scenario{"ThreeProcesses", normal(0.02), 3, 3},
                    Scenario{"NormalInTurns", normal(0.02), 10, 10, 0, true},
                    Scenario{"HeavyTailsInTurns", heavy_tails(0.005), 10, 10, 0, true},
                    Scenario{"TicksInTurns", in_ticks, 10, 10, 0, true}),
    testing::PrintToStringParamName());

TEST(Power, OnePercentIsCaughtAtASpreadOfATenthOfAPercentDespiteOutliers) {
  const Suite suite = copies({.noise = two_modes(0.0008, 0.8, 0.02)}, 20);
  Runner runner;
  int caught = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const Sides sides = runner.interleaved(suite, slowed(suite, 0.01));
    caught += count_of(judge(sides.base, sides.head, {}), RowOutcome::slower);
  }
  EXPECT_GE(caught, 390);
}

TEST(Power, TheSlowdownThatARowClaimsToCatchIsCaughtNineTimesInTen) {
  constexpr int rows = 2000;
  const Suite suite = copies({.noise = normal(0.01)}, rows);
  Runner runner;
  for (const bool in_turns : {true, false}) {
    const auto verdict_of = [&](double change) {
      const Sides sides = in_turns ? runner.in_turns(suite, slowed(suite, change), normal(0.1))
                                   : runner.interleaved(suite, slowed(suite, change));
      return judge(sides.base, sides.head, {});
    };
    double claimed = 0;
    for (const RowVerdict& row : verdict_of(0).benchmarks) {
      claimed += *row.detectable / rows;
    }
    // Three standard deviations of the count.
    EXPECT_NEAR(count_of(verdict_of(claimed), RowOutcome::slower), 0.9 * rows, 40) << in_turns;
  }
}

}  // namespace
}  // namespace gpugate::judge
