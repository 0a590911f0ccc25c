#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "detail/device/sampler.hpp"
#include "fake_card.hpp"
#include "gpu/mode_timing.hpp"

// Stands in for the harness's Bench, and takes two samples with its real sampler.
namespace gpugate {

struct harness::Measurement {
  std::vector<std::string> calls_of_last_sample;
  bool right = false;
  std::size_t bytes = 0;
  Clock clock = Clock::device;
};

void Bench::bytes(std::size_t bytes) { measurement_->bytes = bytes; }

void Bench::check(bool right, std::string_view /*what_is_wrong*/) { measurement_->right = right; }

void Bench::measure(const std::function<void(cudaStream_t)>& work, const Timing& timing) {
  measurement_->clock = timing.clock;
  tracing::Recorder idle;
  harness::Sampler sampler(idle);
  sampler.warm_up(work, timing, 1);
  fake_runtime::take_calls();
  timing.clock == Clock::host ? sampler.take_on_host(work, timing)
                              : sampler.take_by_events(work, timing);
  measurement_->calls_of_last_sample = fake_runtime::take_calls();
}

}  // namespace gpugate

namespace vector_add {
namespace {

using TimedPhases = FakeCard;
using testing::ElementsAre;

gpugate::harness::Measurement measure(std::string_view mode, std::optional<Phase> phase,
                                      const Operation& operation = fake_add()) {
  gpugate::harness::Measurement measurement;
  gpugate::Bench bench(measurement, 5000);
  time_mode(bench, *std::ranges::find(memory_modes, mode, &MemoryMode::name), operation, phase);
  return measurement;
}

TEST_F(TimedPhases, EachEndsWithTheRightSumsAndNoticesWrongOnes) {
  const Operation idle{sizeof(float), [](auto...) {}};
  for (const MemoryMode& mode : memory_modes) {
    std::vector<std::optional<Phase>> phases(mode.phases.begin(), mode.phases.end());
    phases.emplace_back();
    for (const auto phase : phases) {
      EXPECT_TRUE(measure(mode.name, phase).right) << mode.name;
      EXPECT_FALSE(measure(mode.name, phase, idle).right) << mode.name;
    }
  }
}

TEST_F(TimedPhases, EachManagedSampleStartsWithItsPagesOnTheHost) {
  EXPECT_THAT(measure("managed_on_demand", Phase::kernel).calls_of_last_sample,
              ElementsAre("synchronize", "prefetch to host", "prefetch to host", "prefetch to host",
                          "synchronize", "flush", "synchronize device", "event", "launch", "event",
                          "synchronize", "synchronize device", "probe", "synchronize"));
}

TEST_F(TimedPhases, EveryKernelIsOnTheDevicesClockAndOnlyCopiesThatWaitAreNot) {
  for (const MemoryMode& mode : memory_modes) {
    for (const Phase phase : mode.phases) {
      const bool waits = phase != Phase::kernel && mode.name != "pinned";
      EXPECT_EQ(measure(mode.name, phase).clock == gpugate::Clock::host, waits) << mode.name;
    }
  }
}

TEST_F(TimedPhases, ALaunchThatMovesThePagesItselfIsOnTheHostsClock) {
  fake_runtime::reset({.concurrent_managed_access = false});
  EXPECT_EQ(measure("managed_on_demand", Phase::kernel).clock, gpugate::Clock::host);
}

TEST_F(TimedPhases, CopyInCountsEachArrayThatItMoves) {
  for (const char* mode : {"pageable", "pinned", "managed_prefetch", "managed_advised"}) {
    const auto measurement = measure(mode, Phase::copy_in);
    const auto moves = std::ranges::count_if(
        measurement.calls_of_last_sample,
        [](const auto& call) { return call == "copy" || call == "prefetch to device"; });
    EXPECT_EQ(measurement.bytes, moves * 5000 * sizeof(float)) << mode;
  }
}

TEST_F(TimedPhases, ADeviceKernelStartsWithAFlushedCacheAndAnIdleCard) {
  EXPECT_THAT(measure("pinned", Phase::kernel).calls_of_last_sample,
              ElementsAre("flush", "synchronize device", "event", "launch", "event", "synchronize",
                          "synchronize device", "probe", "synchronize"));
}

TEST_F(TimedPhases, TheHostTimerStopsOnlyWhenTheQueuedWorkIsDone) {
  constexpr std::chrono::milliseconds pause{5};
  const auto work = [&](cudaStream_t stream) {
    fake_runtime::queue("launch", stream, [&] { std::this_thread::sleep_for(pause); });
  };
  gpugate::tracing::Recorder idle;
  gpugate::harness::Sampler sampler(idle);
  EXPECT_GE(sampler.take_on_host(work, {.clock = gpugate::Clock::host}).time, pause);
  EXPECT_GE(sampler.take_by_events(work, {}).elapsed, pause);
  EXPECT_THROW(sampler.take(work, {}, 1), std::runtime_error);  // that recorder sees no work
  const auto calls = fake_runtime::take_calls();
  EXPECT_THAT(std::vector(calls.end() - 6, calls.end()),
              ElementsAre("flush", "synchronize device", "probe", "synchronize", "launch",
                          "synchronize device"));
}

TEST_F(TimedPhases, EventsCountTheWaitForWorkOnAnotherStream) {
  constexpr std::chrono::milliseconds pause{20};
  const gpugate::cuda::Stream other;
  const auto work = [&](cudaStream_t) {
    fake_runtime::queue("launch", other.get(), [&] { std::this_thread::sleep_for(pause); });
  };
  gpugate::tracing::Recorder idle;
  EXPECT_GE(gpugate::harness::Sampler(idle).take_by_events(work, {}).time, pause);
}

}  // namespace
}  // namespace vector_add
