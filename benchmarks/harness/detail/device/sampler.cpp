#include "detail/device/sampler.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include "detail/device/stream_hold.hpp"
#include "detail/host/context.hpp"
#include "gpugate/cuda/device.hpp"

namespace gpugate::harness {
namespace {

// Profilers, sanitizers and CUDA_LAUNCH_BLOCKING wait for each launch: a hold would never end.
bool launches_block() {
  constexpr std::array tools{"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
                             "NV_NSIGHT_INJECTION_PORT_BASE", "NV_SANITIZER_INJECTION_PORT_BASE"};
  return environment("CUDA_LAUNCH_BLOCKING") == "1" ||
         std::ranges::any_of(tools, [](const char* name) { return !environment(name).empty(); });
}

}  // namespace

Sampler::Sampler()
    : l2_filler_(static_cast<std::size_t>(cuda::attribute(cudaDevAttrL2CacheSize))),
      signals_(1),
      signals_on_device_(static_cast<Signals*>(cuda::device_address(signals_.data()))),
      may_hold_(!launches_block()) {
  *signals_.data() = {};
  launch_clock_probe(signals_on_device_, stream());
  stream_.synchronize();
}

void Sampler::warm_up(const Work& work, const Timing& timing) {
  prepare(timing);
  work(stream(timing));
  cuda::check_launch();
  cuda::check(cudaDeviceSynchronize());
}

void Sampler::prepare(const Timing& timing) {
  if (timing.prepare) {
    timing.prepare(stream(timing));
  }
  flush_if_cold(timing);
  cuda::check(cudaDeviceSynchronize());
}

void Sampler::flush_if_cold(const Timing& timing) {
  if (timing.cache == Cache::cold) {
    // Lines that a kernel asked L2 to keep would outlast the fill.
    if (cuda::attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0) {
      cuda::check(cudaCtxResetPersistingL2Cache());
    }
    cuda::check(cudaMemsetAsync(l2_filler_.data(), 0, l2_filler_.bytes(), stream(timing)));
  }
}

Sample Sampler::take(const Work& work, const Timing& timing) {
  prepare(timing);
  if (timing.clock == Clock::device) {
    return take_on_device_clock(work, timing);
  }
  return {time_on_host([&] {
    work(stream(timing));
    cuda::check_launch();
    cuda::check(cudaDeviceSynchronize());
  })};
}

void Sampler::let_clock_recover() {
  constexpr double recovered_share = 0.97;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
  do {
    launch_clock_probe(signals_on_device_, stream());
    stream_.synchronize();
    if (signals_.data()->clock_hertz >= recovered_share * highest_hertz_) {
      return;
    }
  } while (std::chrono::steady_clock::now() < deadline);
  highest_hertz_ = signals_.data()->clock_hertz;  // a card that has grown warm stays slower
}

Sample Sampler::take_on_device_clock(const Work& work, const Timing& timing) {
  {
    std::optional<StreamHold> hold;
    if (may_hold_) {
      hold.emplace(signals_.data(), signals_on_device_, stream(timing));
    }
    start_.record(stream(timing));
    work(stream(timing));
    cuda::check_launch();
    stop_.record(stream(timing));
    launch_clock_probe(signals_on_device_, stream(timing));
  }
  cuda::check(cudaStreamSynchronize(stream(timing)));
  const Signals seen = *signals_.data();
  if (seen.timed_out != 0) {
    throw std::runtime_error(
        "the work waited for the GPU, or filled its launch queue, while the stream was held: time "
        "it with {.clock = gpugate::Clock::host}, or in Python with clock=\"host\"");
  }
  highest_hertz_ = std::max<double>(highest_hertz_, seen.clock_hertz);
  return {stop_.since(start_), seen.clock_hertz < timing.throttle_floor * highest_hertz_};
}

}  // namespace gpugate::harness
