#include "detail/host/sampling.hpp"
#include "detail/host/placement.hpp"

#include <gmock/gmock.h>

namespace gpugate::harness {
namespace {

using testing::Each;

TEST(Sampling, AnOutlierDoesNotMoveARepetition) {
  std::vector<Sample> taken;
  for (int count = 1; count <= 20; ++count) {
    taken.push_back({Seconds{count % 4 == 0 ? 99 : 1}});
  }
  const Samples samples = reduce_to_repetitions(taken);
  EXPECT_EQ(samples.repetition_times, std::vector(repetitions, Seconds{1}));
  EXPECT_EQ(samples.at_full_clock, 20);
}

TEST(Sampling, WorkAtThePowerLimitIsTimedAndCounted) {
  std::vector taken(15, Sample{Seconds{3}, true});
  taken.front() = {Seconds{2}, false};
  const Samples samples = reduce_to_repetitions(taken);
  EXPECT_THAT(samples.repetition_times, Each(Seconds{3}));
  EXPECT_EQ(samples.at_full_clock, 1);
  EXPECT_EQ(samples.throttled, 14);
}

TEST(Sampling, TheElapsedTimeIsAPlainMean) {
  std::vector taken(10, Sample{Seconds{1}, false, Seconds{2}});
  taken.back().elapsed = Seconds{12};
  EXPECT_DOUBLE_EQ(reduce_to_repetitions(taken).mean_elapsed.count(), 3);
}

TEST(Sampling, ASeriesGoesOnAcrossSetUps) {
  Series series;
  const auto in = [](double seconds) {
    return [=] { return std::vector{Sample{Seconds{seconds}}}; };
  };
  EXPECT_THAT(series.extend(in(1), Cache::cold, 1).repetition_times, testing::IsEmpty());
  EXPECT_TRUE(series.wants_more());
  EXPECT_EQ(series.extend(in(2), Cache::cold).repetition_times.back(), Seconds{2});
  EXPECT_FALSE(series.wants_more());
}

TEST(Sampling, ATurnMayGiveSeveralSamples) {
  Series series;
  series.extend([] { return std::vector(10, Sample{Seconds{1}}); }, Cache::warm, 2);
  EXPECT_EQ(series.taken().size(), 20);
}

// The turns that each set-up gets, up to the fourth. Zero stands for all.
std::vector<std::size_t> turns_of(double cost, std::int64_t bytes = 0,
                                  const std::vector<std::size_t>& held = {9, 9, 9, 9}) {
  Placements placements;
  std::vector<std::size_t> turns;
  for (const std::size_t held_bytes : held) {
    placements.begin();
    turns.push_back(placements.turns_in(Seconds{cost}, bytes) % Placements::all_turns);
    placements.holds(held_bytes);
  }
  return turns;
}

TEST(Placements, MoveOnlySmallWorkAndOnlyAsFarAsItsSetUpIsCheap) {
  using testing::ElementsAre;
  EXPECT_THAT(turns_of(1e-3), Each(1));
  EXPECT_THAT(turns_of(21e-3), ElementsAre(2, 2, 3, 3));
  EXPECT_THAT(turns_of(0.199), ElementsAre(2, 2, 25, 25));
  EXPECT_THAT(turns_of(0.3), Each(0));
  EXPECT_THAT(turns_of(1e-3, 300 << 20), Each(0));
}

TEST(Placements, StopAtABenchmarkThatNeverFreesItsMemory) {
  EXPECT_THAT(turns_of(1e-3, 0, {1, 2, 3, 4}), testing::ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(turns_of(1e-3, 0, {1, 2, 2, 2}), Each(1));
}

TEST(Sampling, SlowWorkGetsFewerSamples) {
  EXPECT_EQ(samples_per_repetition(Seconds{0}), 24);
  EXPECT_EQ(samples_per_repetition(Seconds{0.0007}), 4);
  EXPECT_EQ(samples_per_repetition(Seconds{10}), 1);
}

}  // namespace
}  // namespace gpugate::harness
