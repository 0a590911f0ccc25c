#include "detail/host/measurement.hpp"

#include <gmock/gmock.h>

namespace gpugate::harness {
namespace {

using testing::HasSubstr;

std::string failure_of(const BenchFunction& function) {
  return run_function("row", 0, function).failure;
}

void measure_something(Bench& bench) {
  bench.measure_cpu([] { keep(1); });
}

TEST(Measurement, OfCpuWorkIsHostBoundAndHasItsRepetitions) {
  const Measurement measurement = run_function("row", 7, [](Bench& bench) {
    measure_something(bench);
    bench.check(bench.size() == 7);
  });
  EXPECT_EQ(measurement.failure, "");
  EXPECT_TRUE(measurement.host_bound);
  EXPECT_EQ(measurement.samples.value_or(Samples{}).repetition_times.size(), repetitions);
}

TEST(Measurement, AWrongResultIsAnError) {
  const auto wrong = [](Bench& bench) {
    measure_something(bench);
    bench.check(false, "sum is 3");
  };
  EXPECT_EQ(failure_of(wrong), "wrong result: sum is 3");
}

TEST(Measurement, WithNoCheckAfterItIsAnError) {
  const auto checks_first = [](Bench& bench) {
    bench.check(true);
    measure_something(bench);
  };
  EXPECT_THAT(failure_of(checks_first), HasSubstr("did not check"));
}

TEST(Measurement, OfNothingOrOfTwoThingsIsAnError) {
  EXPECT_THAT(failure_of([](Bench&) {}), HasSubstr("timed nothing"));
  const auto twice = [](Bench& bench) {
    measure_something(bench);
    measure_something(bench);
  };
  EXPECT_THAT(failure_of(twice), HasSubstr("twice"));
}

TEST(Measurement, ASkipKeepsItsReason) {
  EXPECT_EQ(failure_of([](Bench& bench) { bench.skip("needs sm_90"); }), "skipped: needs sm_90");
}

TEST(Measurement, ATagThatWouldSplitIsRefused) {
  EXPECT_THAT(failure_of([](Bench& bench) { bench.tag("mode", "a b"); }), HasSubstr("\"a b\""));
}

TEST(Measurement, AboveThePeakOnColdDataIsAnError) {
  Measurement measurement{.samples = Samples{{Seconds{0.5}}},
                          .checked = true,
                          .cold = true,
                          .bytes = 1000,
                          .peak_bytes_per_second = 1000,
                          .l2_bytes = 100};
  EXPECT_THAT(fault_of(measurement), HasSubstr("faster than the card's memory"));
  measurement.cold = false;
  EXPECT_EQ(fault_of(measurement), "");
}

}  // namespace
}  // namespace gpugate::harness
