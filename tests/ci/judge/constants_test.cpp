// Each test holds a constant of judge/constants.hpp between a case that needs it to be as large as
// it is, and one that needs it to be as small.

#include <gmock/gmock.h>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "judge/judge.hpp"
#include "judge/rounds/rounds.hpp"
#include "judge/rows/disturbance.hpp"
#include "judge/simulated_machine.hpp"
#include "judge/statistics/difference.hpp"

namespace gpugate::judge {
namespace {

using Values = std::vector<double>;

// One row on two sides that ran one after the other, with no chance in its numbers.
struct Comparison {
  double seconds = 300e-6;
  std::optional<bool> host_bound = false;
  bool has_gpu = true;
  bool other_card = false;
  int processes = 10;
  double between_processes = 0;    // every other process is this much slower
  double between_repetitions = 0;  // their standard deviation
  bool has_repetitions = true;
  Policy policy;

  [[nodiscard]] Side side(double change, const std::string& card) const {
    Side side;
    for (int index = 0; index < processes; ++index) {
      const double time = seconds * (1 + change) * (1 + (index % 2) * between_processes);
      const double step = std::exp(between_repetitions);
      side.processes.push_back(
          {.fingerprint = {.gpu = std::string(has_gpu ? "Card 9000" : no_gpu), .card_id = card},
           .rows = {{.name = "row",
                     .repetition_seconds =
                         has_repetitions ? Values{time / step, time, time * step} : Values{time},
                     .host_bound = host_bound}}});
    }
    return side;
  }

  [[nodiscard]] RowVerdict at(double change) const {
    return judge(side(0, "one"), side(change, other_card ? "other" : "one"), {.policy = policy})
        .benchmarks.at(0);
  }

  [[nodiscard]] testing::AssertionResult starts_to_fail_between(double low, double high) const {
    if (at(low).verdict != RowOutcome::slower && at(high).verdict == RowOutcome::slower) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "it catches " << at(0).detectable.value_or(0);
  }
};

TEST(Trimming, DropsTwoOutliersInTenButNotAThird) {
  EXPECT_LT(trimmed_mean(Values{0, 1, 2, 3, 4, 5, 6, 7, 1000, 1000}), 10);
  EXPECT_GT(trimmed_mean(Values{0, 1, 2, 3, 4, 5, 6, 1000, 1000, 1000}), 100);
}

TEST(Trimming, KeepsAPairThatIsOnlyALittleOff) {
  EXPECT_EQ(difference_of(Values{0, 1, 2, 3, 6}).degrees_of_freedom, 4);
  EXPECT_EQ(difference_of(Values{0, 1, 2, 3, 8}).degrees_of_freedom, 2);
}

TEST(FewProcesses, AssumeSomeNoiseBetweenProcessesThatTheRepetitionsDoNotShow) {
  EXPECT_TRUE(Comparison{.processes = 1}.starts_to_fail_between(0.06, 0.1));
}

TEST(FewProcesses, AssumeMuchNoiseInALoneNumber) {
  const Comparison lone{
      .processes = 1, .has_repetitions = false, .policy = {.false_alarm_budget = 0.1}};
  EXPECT_TRUE(lone.starts_to_fail_between(0.15, 0.3));
}

TEST(FewProcesses, BelieveADoubledTimeButNotHalfOfThat) {
  EXPECT_TRUE(
      (Comparison{.processes = 2, .between_processes = 0.1}.starts_to_fail_between(0.5, 1)));
}

TEST(Allowance, OfASteadyKernelIsATenthOfAPercent) {
  EXPECT_TRUE(Comparison{}.starts_to_fail_between(0.0057, 0.0065));
}

TEST(Allowance, CoversTheGapBetweenTwoCardsOfOneModel) {
  EXPECT_TRUE(Comparison{.other_card = true}.starts_to_fail_between(0.019, 0.025));
}

TEST(Allowance, CoversTheGapBetweenTwoHosts) {
  EXPECT_TRUE((Comparison{.host_bound = true, .other_card = true}.starts_to_fail_between(2, 4)));
}

TEST(Allowance, CoversTheJumpOfACopyThatSeemsSteady) {
  EXPECT_TRUE(Comparison{.host_bound = true}.starts_to_fail_between(0.08, 0.1));
}

TEST(Allowance, ExpectsAJumpAsFarAsARowsNoiseShowsTheHost) {
  const Comparison row{.host_bound = {}, .has_gpu = false, .between_repetitions = 0.0015};
  EXPECT_TRUE(row.starts_to_fail_between(0.02, 0.035));
}

TEST(Allowance, GrowsWithARowsNoiseButNeverHidesADoubledTime) {
  Comparison row{.host_bound = {}, .has_gpu = false, .between_repetitions = 0.042};
  EXPECT_TRUE(row.starts_to_fail_between(0.1, 0.16));
  row.between_repetitions = 0.5;
  EXPECT_TRUE(row.starts_to_fail_between(0.4, 0.6));
}

TEST(Allowance, DoesNotTakeAKernelsOwnJitterForTheHosts) {
  const auto allowance = [](double seconds, double noise) {
    return Comparison{.seconds = seconds, .host_bound = {}, .between_repetitions = noise}
        .at(0)
        .allowance;
  };
  EXPECT_LT(allowance(50e-6, 0.009), 0.002);
  EXPECT_GT(allowance(50e-6, 0.018), 0.08);
  EXPECT_LT(allowance(4e-6, 0.024), 0.002);
  EXPECT_GT(allowance(4e-6, 0.042), 0.08);
}

TEST(Disturbance, IsOutvotedByThreeQuietProcessesButNotByTwo) {
  Sides sides = Runner().interleaved({{}}, {{}});
  const auto disturb = [&](std::size_t index) {
    sides.head.processes[index].rows[0].other_processes = 1;
    sides.head.processes[index].rows[0].repetition_seconds[0] *= 1.2;
  };
  for (std::size_t index = 3; index < sides.head.processes.size(); ++index) {
    disturb(index);
  }
  EXPECT_EQ(judge(sides.base, sides.head, {}).verdict, Outcome::pass);
  disturb(2);
  EXPECT_EQ(judge(sides.base, sides.head, {}).verdict, Outcome::inconclusive);
}

TEST(Disturbance, IsAControlThatStraysByFourPercentButNotByTwo) {
  Side side = Runner().side({{}});
  *side.processes[0].control_seconds *= 1.02;
  EXPECT_EQ(disturbance_of(side), std::nullopt);
  *side.processes[1].control_seconds *= 1.04;
  EXPECT_NE(disturbance_of(side), std::nullopt);
}

Experiment first_round_of(Sides sides) {
  return {.base = std::move(sides.base),
          .head = std::move(sides.head),
          .rounds = {{.processes = 10}},
          .interleaved = true};
}

bool always_fits(const Round& /*round*/) { return true; }

TEST(Reruns, EndAfterEightRounds) {
  const Suite noisy{{.noise = normal(0.1)}};
  Experiment experiment = first_round_of(Runner().interleaved(noisy, noisy));
  experiment.rounds.resize(7);
  EXPECT_TRUE(until_decided(experiment, always_fits).round);
  experiment.rounds.resize(8);
  EXPECT_FALSE(until_decided(experiment, always_fits).round);
}

// The confirming pairs show the slowdown this many standard errors past the threshold.
Outcome confirmed_at(double errors) {
  Experiment experiment = first_round_of(Runner().in_turns({{}}, slowed({{}}, 0.02), normal(0)));
  const Round round = until_decided(experiment, always_fits).round.value();
  EXPECT_EQ(round.processes, 5);
  experiment.rounds.push_back(round);
  for (const int step : {-2, -1, 0, 1, 2}) {
    const double ratio = std::log(1.005) + 0.005 * (step + errors * std::sqrt(0.5));
    for (const auto& [side, seconds] :
         {std::pair(&experiment.base, 1.0), {&experiment.head, std::exp(ratio)}}) {
      side->processes.push_back({.fingerprint = Runner().fingerprint,
                                 .rows = {{.name = "kernel", .repetition_seconds = {seconds}}},
                                 .round = 1,
                                 .pair = "fresh " + std::to_string(step)});
    }
  }
  return judge(experiment).verdict;
}

TEST(Confirmation, TakesFiveFreshPairsAtTheFivePercentLevel) {
  EXPECT_EQ(confirmed_at(1.8), Outcome::inconclusive);
  EXPECT_EQ(confirmed_at(2.4), Outcome::regression);
}

TEST(Confirmation, TakesHalfAsManyPairsAsShowedTheSlowdownWhereTheyFit) {
  const Experiment experiment =
      first_round_of(Runner().in_turns({{}}, slowed({{}}, 0.02), normal(0), 40));
  const auto pairs_within = [&](int most) {
    return until_decided(experiment, [&](const Round& round) { return round.processes <= most; })
        .round.value()
        .processes;
  };
  EXPECT_EQ(pairs_within(100), 20);
  EXPECT_EQ(pairs_within(12), 12);
  EXPECT_EQ(pairs_within(0), 5);
}

TEST(Detectable, IsCaughtAboutNineTimesInTen) {
  const Suite suite = copies({.noise = normal(0.01)}, 300);
  Runner runner;
  const Sides unchanged = runner.in_turns(suite, suite, normal(0), 60);
  double claimed = 0;
  for (const RowVerdict& row : judge(unchanged.base, unchanged.head, {}).benchmarks) {
    claimed += *row.detectable / 300;
  }
  const Sides sides = runner.in_turns(suite, slowed(suite, claimed), normal(0), 60);
  EXPECT_NEAR(count_of(judge(sides.base, sides.head, {}), RowOutcome::slower), 265, 20);
}

}  // namespace
}  // namespace gpugate::judge
