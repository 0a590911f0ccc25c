#include <gmock/gmock.h>

#include "fake_card.hpp"

namespace vector_add {
namespace {

using CallOrder = FakeCard;
using testing::ElementsAre;

constexpr const char* to_host = "prefetch to host";
constexpr const char* to_device = "prefetch to device";

std::vector<std::string> calls_of(MakeJob* make, void (Job::*step)(cudaStream_t)) {
  const auto job = make(fake_add(), 5000);
  fake_runtime::take_calls();
  (*job.*step)(nullptr);
  return fake_runtime::take_calls();
}

TEST_F(CallOrder, EveryModeHasTheSumsOnTheHostWhenRunReturns) {
  for (const MemoryMode& mode : memory_modes) {
    for (const std::size_t size : {0, 1, 262'144, 262'145, 5'000'011}) {
      const auto job = mode.make(fake_add(), size);
      fill_repeating(job->arrays().a, pattern<float>().a);
      fill_repeating(job->arrays().b, pattern<float>().b);
      std::ranges::fill(job->arrays().out, std::byte{0xff});
      job->rewind(nullptr);
      job->run(nullptr);
      EXPECT_TRUE(repeats(job->arrays().out, pattern<float>().sum)) << mode.name << ' ' << size;
      EXPECT_FALSE(fake_runtime::has_queued_work()) << mode.name;
    }
  }
}

TEST_F(CallOrder, AnErrorInTheKernelReachesTheCallerInEveryMode) {
  const Operation failing{4, [](auto...) { throw std::domain_error("no"); }};
  for (const MemoryMode& mode : memory_modes) {
    const auto job = mode.make(failing, 2'000'000);
    EXPECT_THROW(job->run(nullptr), std::domain_error) << mode.name;
    cudaDeviceSynchronize();
  }
}

TEST_F(CallOrder, ASizePastTheAddressSpaceIsOutOfMemoryInEveryMode) {
  for (const MemoryMode& mode : memory_modes) {
    EXPECT_THROW(mode.make(fake_add(), SIZE_MAX / 2), gpugate::cuda::OutOfMemory) << mode.name;
  }
}

TEST_F(CallOrder, ManagedPagesStartOnTheHost) {
  for (MakeJob* make : {make_managed_on_demand, make_managed_prefetch}) {
    EXPECT_THAT(calls_of(make, &Job::rewind),
                ElementsAre("synchronize", to_host, to_host, to_host, "synchronize"));
  }
}

TEST_F(CallOrder, ReadMostlyCopiesAreDroppedBeforePagesGoHome) {
  EXPECT_THAT(
      calls_of(make_managed_advised, &Job::rewind),
      ElementsAre("synchronize", "unset read-mostly", "unset read-mostly", to_host, to_host,
                  to_host, "synchronize", "set read-mostly", "set read-mostly", "prefer device"));
}

TEST_F(CallOrder, PrefetchComesBeforeTheLaunchAndAWaitComesLast) {
  for (MakeJob* make : {make_managed_prefetch, make_managed_advised}) {
    EXPECT_THAT(calls_of(make, &Job::run),
                ElementsAre(to_device, to_device, to_device, "launch", to_host, "synchronize"));
  }
}

TEST_F(CallOrder, OnDemandNeverPrefetchesAndWaitsBeforeTheHostReads) {
  const auto job = make_managed_on_demand(fake_add(), 5000);
  fake_runtime::take_calls();
  for (const Phase phase : all_phases) {
    job->queue(phase, nullptr);
  }
  EXPECT_THAT(fake_runtime::take_calls(), ElementsAre("launch", "synchronize"));
}

}  // namespace
}  // namespace vector_add
