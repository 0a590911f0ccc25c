#include <gtest/gtest.h>
#include <random>
#include <string>
#include <vector>

#include "measure/run/sample_budget.hpp"

namespace gpugate::measure {
namespace {

struct Work {
  double ratio = 1;  // of the head's time to the base's
  double seconds = 1;
  std::size_t in_a_turn = 1;  // samples, which all share the turn's noise
};

// How many samples a row gets, where each turn costs `cost`.
std::size_t samples_given(SampleBudget& budget, const std::string& row, double noise, Seconds cost,
                          const Work& work = {}) {
  std::mt19937 random(1);
  std::vector<double> base;
  std::vector<double> head;
  for (int turns = 0; !budget.has_enough(row, base, head, work.in_a_turn, cost * turns); ++turns) {
    base.insert(base.end(), work.in_a_turn, work.seconds);
    head.insert(head.end(), work.in_a_turn,
                work.seconds * work.ratio * std::lognormal_distribution(0.0, noise)(random));
  }
  return base.size();
}

TEST(SampleBudget, GivesANoisyRowMoreSamplesThanAQuietOne) {
  SampleBudget budget(Seconds{100}, 10, 2);
  EXPECT_EQ(samples_given(budget, "quiet", 0.0001, Seconds{0.001}), 15);
  EXPECT_EQ(samples_given(budget, "noisy", 0.05, Seconds{0.001}), 200);
  EXPECT_EQ(samples_given(budget, "short", 0.05, Seconds{0.001}, {.in_a_turn = 10}), 1000);
}

TEST(SampleBudget, DoesNotTakeTheSamplesOfOneTurnForIndependent) {
  SampleBudget budget(Seconds{100}, 10, 2);
  EXPECT_GT(samples_given(budget, "short", 0.007, Seconds{0.001}, {.in_a_turn = 10}), 300);
}

TEST(SampleBudget, GivesASlowRowOneSampleForEachRepetitionWhateverTheTime) {
  SampleBudget budget(Seconds{-1}, 10, 2);
  EXPECT_EQ(samples_given(budget, "slow", 0.05, Seconds{1}), 5);
}

TEST(SampleBudget, KeepsTimeForShortWorkWhenOthersHaveSpentIt) {
  SampleBudget budget(Seconds{-1}, 10, 2);
  EXPECT_EQ(samples_given(budget, "long", 0.05, Seconds{0.0011}, {1, 70e-6, 10}), 280);
  EXPECT_EQ(samples_given(budget, "short", 0.05, Seconds{0.0011}, {1, 30e-6, 10}), 730);
}

TEST(SampleBudget, IsNotSwayedByTheRatioItself) {
  SampleBudget budget(Seconds{100}, 10, 2);
  EXPECT_EQ(samples_given(budget, "same", 0.008, Seconds{0.001}),
            samples_given(budget, "slower", 0.008, Seconds{0.001}, {.ratio = 1.5}));
}

TEST(SampleBudget, HandsWhatQuietRowsLeaveToTheNoisyOne) {
  SampleBudget budget(Seconds{4}, 10, 4);
  const Seconds cost{0.002};
  std::size_t taken = 0;
  for (const char* row : {"one", "two", "three"}) {
    taken += samples_given(budget, row, 0.0001, cost);
  }
  const std::size_t at_first = samples_given(budget, "noisy", 0.05, cost);
  budget.end_pair(cost * (taken + at_first));
  EXPECT_GT(samples_given(budget, "noisy", 0.05, cost), 2 * at_first);
}

}  // namespace
}  // namespace gpugate::measure
