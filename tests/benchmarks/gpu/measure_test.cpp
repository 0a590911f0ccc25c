#include <gmock/gmock.h>

#include <set>

#include "detail/device/card_context.hpp"
#include "detail/host/measurement.hpp"
#include "gpu_test.hpp"
#include "gpugate/cuda/buffer.hpp"
#include "gpugate/cuda/stream.hpp"

namespace gpugate::harness {
namespace {

using Measure = GpuTest;
using testing::HasSubstr;

Measurement measure_fill(const Timing& timing, std::size_t claimed_bytes) {
  return run_function("fill", 0, [&](Bench& bench) {
    const cuda::DeviceBuffer<char> buffer(1 << 20);
    bench.bytes(claimed_bytes);
    bench.measure(
        [&](cudaStream_t stream) {
          cuda::check(cudaMemsetAsync(buffer.data(), 7, buffer.bytes(), stream));
        },
        timing);
    bench.check(buffer.to_host() == std::vector<char>(buffer.size(), 7));
  });
}

TEST_F(Measure, OnTheDeviceClockIsNotHostBound) {
  const Measurement measurement = measure_fill({}, 1 << 20);
  EXPECT_EQ(measurement.failure, "");
  EXPECT_FALSE(measurement.host_bound);
  EXPECT_TRUE(measure_fill({.clock = Clock::host}, 1 << 20).host_bound);
}

TEST_F(Measure, RefusesARateAboveTheCardsPeak) {
  EXPECT_THAT(measure_fill({}, 1ULL << 50).failure, HasSubstr("faster than the card's memory"));
}

TEST_F(Measure, CountsSamplesUnderTheThrottleFloor) {
  const Samples samples = measure_fill({.throttle_floor = 1.5}, 0).samples.value_or(Samples{});
  EXPECT_EQ(samples.at_full_clock, 0);
  EXPECT_GT(samples.throttled, 0);
}

TEST_F(Measure, ABatchRotatesOverItsBuffersAndIsMarkedAsOne) {
  std::vector<int> sets;
  const Measurement measurement = run_function("batch", 0, [&](Bench& bench) {
    const cuda::DeviceBuffer<char> buffer(std::vector<char>(3, 0));
    bench.measure_batch(
        [&](cudaStream_t stream, int set) {
          sets.push_back(set);
          cuda::check(cudaMemsetAsync(buffer.data() + set, 7, 1, stream));
        },
        {.launches = 5, .buffer_sets = 3});
    bench.check(buffer.to_host() == std::vector<char>(3, 7));
  });
  EXPECT_EQ(measurement.failure, "");
  EXPECT_EQ(measurement.batch, 5);
  EXPECT_THAT(sets, testing::ElementsAre(0, 0, 1, 2, 0, 1));  // the first warms up
}

TEST_F(Measure, ABatchThatCannotBeCapturedIsAnErrorAndSparesTheNextRow) {
  const auto waits = [](Bench& bench) {
    bench.measure_batch(
        [](cudaStream_t stream, int /*set*/) { cuda::check(cudaStreamSynchronize(stream)); });
  };
  EXPECT_THAT(run_function("waits", 0, waits).failure, HasSubstr("captur"));
  EXPECT_EQ(measure_fill({}, 0).failure, "");
}

TEST_F(Measure, ThePeakHoldsTheSetUpAndTheScratchOfEachRun) {
  const Measurement measurement = run_function("scratch", 0, [](Bench& bench) {
    const cuda::DeviceBuffer<char> buffer(1 << 20);
    bench.measure([](cudaStream_t) { const cuda::DeviceBuffer<char> scratch(1 << 10); },
                  {.clock = Clock::host});
    const cuda::DeviceBuffer<char> for_the_check(1 << 22);
    bench.check(true);
  });
  EXPECT_EQ(measurement.peak_device_bytes, (1U << 20) + (1U << 10));
}

TEST_F(Measure, WorkThatWaitsOnAStreamOfItsOwnNeedsNoOption) {
  int set_ups = 0;
  const Measurement measurement = run_function("waits", 0, [&](Bench& bench) {
    ++set_ups;
    const cuda::DeviceBuffer<char> buffer(1 << 20);
    const cuda::Stream own;
    bench.measure([&](cudaStream_t) {
      cuda::check(cudaMemsetAsync(buffer.data(), 7, buffer.bytes(), own.get()));
      own.synchronize();
    });
    bench.check(true);
  });
  EXPECT_EQ(measurement.failure, "");
  EXPECT_EQ(measurement.tags.at("gpugate_clock"), "cupti");
  EXPECT_GT(measurement.samples.value_or(Samples{}).mean_elapsed, time_of_one_run(measurement, 0));
  EXPECT_GT(set_ups, 1);
}

TEST_F(Measure, EachSetUpOfShortWorkFindsTheLastOnesMemoryTaken) {
  std::vector<const char*> places;
  const Measurement measurement = run_function("moves", 0, [&](Bench& bench) {
    const cuda::DeviceBuffer<char> buffer(4 << 20);
    places.push_back(buffer.data());
    bench.measure([&](cudaStream_t stream) {
      cuda::check(cudaMemsetAsync(buffer.data(), 7, buffer.bytes(), stream));
    });
    bench.check(true);
  });
  EXPECT_EQ(measurement.buffer_sizes, std::vector<std::size_t>{4 << 20});
  EXPECT_GT(places.size(), 1);
  EXPECT_EQ(std::set(places.begin(), places.end()).size(), places.size());
}

TEST_F(Measure, EachSampleOfATurnLeavesItsPreparationOut) {
  const Measurement measurement = run_function("prepared", 0, [](Bench& bench) {
    const cuda::DeviceBuffer<char> buffer(1 << 30);
    const auto fill = [&](std::size_t bytes) {
      return [&, bytes](cudaStream_t stream) {
        cuda::check(cudaMemsetAsync(buffer.data(), 7, bytes, stream));
      };
    };
    bench.measure(fill(1), {.prepare = fill(buffer.bytes())});
    bench.check(true);
  });
  EXPECT_GE(measurement.series.taken().size(), 10);
  // No memory fills a gibibyte as quickly.
  EXPECT_THAT(measurement.series.taken(),
              testing::Each(testing::Field(&Sample::time, testing::Lt(Seconds{100e-6}))));
}

TEST_F(Measure, ARunWithNoGpuWorkIsAnError) {
  const auto idles = [](Bench& bench) { bench.measure([](cudaStream_t) {}); };
  EXPECT_THAT(run_function("idles", 0, idles).failure, HasSubstr("no GPU work"));
}

TEST_F(Measure, TheFingerprintNamesTheCardButNotItsUuid) {
  Context context;
  add_card_context(context);
  for (const char* key : {"gpu", "gpu_memory", "mig", "ecc", "driver", "cuda", "card_id"}) {
    EXPECT_NE(context[key], "") << key;
  }
  for (const auto& [key, value] : context) {
    EXPECT_THAT(value, testing::Not(HasSubstr(card_uuid().substr(4, 8)))) << key;
  }
}

}  // namespace
}  // namespace gpugate::harness
