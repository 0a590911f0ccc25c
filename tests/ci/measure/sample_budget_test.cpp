#include <gtest/gtest.h>
#include <random>
#include <string>
#include <vector>

#include "measure/run/sample_budget.hpp"

namespace gpugate::measure {
namespace {

// How many samples a row gets, where each costs `cost` and the head takes `ratio` times as long.
std::size_t samples_given(SampleBudget& budget, const std::string& row, double noise, Seconds cost,
                          double ratio = 1, double seconds = 1) {
  std::mt19937 random(1);
  std::vector<double> base;
  std::vector<double> head;
  while (!budget.has_enough(row, base, head, cost * base.size())) {
    base.push_back(seconds);
    head.push_back(seconds * ratio * std::lognormal_distribution(0.0, noise)(random));
  }
  return base.size();
}

TEST(SampleBudget, GivesANoisyRowMoreSamplesThanAQuietOne) {
  SampleBudget budget(Seconds{100}, 10, 2);
  EXPECT_EQ(samples_given(budget, "quiet", 0.0001, Seconds{0.001}), 15);
  EXPECT_EQ(samples_given(budget, "noisy", 0.05, Seconds{0.001}), 400);
}

TEST(SampleBudget, GivesASlowRowOneSampleForEachRepetitionWhateverTheTime) {
  SampleBudget budget(Seconds{-1}, 10, 2);
  EXPECT_EQ(samples_given(budget, "slow", 0.05, Seconds{1}), 5);
}

TEST(SampleBudget, KeepsTimeForShortWorkWhenOthersHaveSpentIt) {
  SampleBudget budget(Seconds{-1}, 10, 2);
  EXPECT_EQ(samples_given(budget, "long", 0.05, Seconds{0.0011}, 1, 70e-6), 30);
  EXPECT_EQ(samples_given(budget, "short", 0.05, Seconds{0.0011}, 1, 30e-6), 75);
}

TEST(SampleBudget, IsNotSwayedByTheRatioItself) {
  SampleBudget budget(Seconds{100}, 10, 2);
  EXPECT_EQ(samples_given(budget, "same", 0.008, Seconds{0.001}),
            samples_given(budget, "slower", 0.008, Seconds{0.001}, 1.5));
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
