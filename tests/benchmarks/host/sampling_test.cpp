#include "detail/host/sampling.hpp"

#include <gmock/gmock.h>

namespace gpugate::harness {
namespace {

using testing::Each;

TEST(Sampling, AnOutlierDoesNotMoveARepetition) {
  int taken = 0;
  const Samples samples = take_samples(4, [&] { return Sample{Seconds{++taken % 4 ? 1 : 99}}; });
  EXPECT_EQ(samples.repetition_times, std::vector(repetitions, Seconds{1}));
  EXPECT_EQ(samples.kept, 20);
}

TEST(Sampling, ThrottledSamplesAreDroppedCountedAndTakenAgain) {
  int taken = 0;
  const Samples samples = take_samples(2, [&] {
    const bool throttled = ++taken <= 7;
    return Sample{Seconds{throttled ? 3 : 1}, throttled};
  });
  EXPECT_THAT(samples.repetition_times, Each(Seconds{1}));
  EXPECT_EQ(samples.kept, 10);
  EXPECT_EQ(samples.throttled, 7);
}

TEST(Sampling, ACardThatNeverRecoversEndsWithNoneKept) {
  const Samples samples = take_samples(2, [] { return Sample{Seconds{3}, true}; });
  EXPECT_EQ(samples.repetition_times, std::vector(repetitions, Seconds{3}));
  EXPECT_EQ(samples.kept, 0);
  EXPECT_EQ(samples.throttled, 30);
}

TEST(Sampling, SlowWorkGetsFewerSamples) {
  EXPECT_EQ(samples_per_repetition(Seconds{0}), 24);
  EXPECT_EQ(samples_per_repetition(Seconds{0.0007}), 4);
  EXPECT_EQ(samples_per_repetition(Seconds{10}), 1);
}

}  // namespace
}  // namespace gpugate::harness
