#include "detail/device/sampler.hpp"

#include <algorithm>
#include <stdexcept>

#include "detail/device/kernels.hpp"
#include "gpugate/cuda/device.hpp"

namespace gpugate::harness {
namespace {

void await_device() {
  cuda::check_launch();
  cuda::check(cudaDeviceSynchronize());
}

}  // namespace

void require_gpu_work(const tracing::GpuWork& seen) {
  if (seen.count == 0) {
    throw std::runtime_error(
        "a timed run did no GPU work: do the work on every call, time CPU work with measure_cpu, "
        "and switch any other profiler off");
  }
}

Sampler::Sampler(tracing::Recorder& recorder)
    : recorder_(&recorder),
      l2_filler_(static_cast<std::size_t>(cuda::attribute(cudaDevAttrL2CacheSize))),
      hertz_(1) {}

void Sampler::warm_up(const Work& work, const Timing& timing, unsigned runs) const {
  for (; runs > 0; --runs) {
    if (timing.prepare) {
      timing.prepare(stream(timing));
      await_device();
    }
    run(work, timing);
  }
}

void Sampler::prepare(const Timing& timing) {
  if (timing.prepare) {
    timing.prepare(stream(timing));
  }
  if (timing.cache == Cache::cold) {
    // Lines that a kernel asked L2 to keep would outlast the fill.
    if (cuda::attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0) {
      cuda::check(cudaCtxResetPersistingL2Cache());
    }
    cuda::check(cudaMemsetAsync(l2_filler_.data(), 0, l2_filler_.bytes(), stream(timing)));
  }
  await_device();
}

Seconds Sampler::run(const Work& work, const Timing& timing) const {
  return time_on_host([&] {
    work(stream(timing));
    await_device();
  });
}

Sample Sampler::take_on_host(const Work& work, const Timing& timing) {
  prepare(timing);
  return {run(work, timing)};
}

// The clock probe is the recorder's marker, so one lies on either side of each preparation.
std::vector<Sample> Sampler::take(const Work& work, const Timing& timing, std::size_t count) {
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) {
    if (&sample != samples.data()) {
      launch_probe();
    }
    prepare(timing);
    sample.throttled = is_throttled(timing);
    sample.elapsed = run(work, timing);
  }
  const std::vector<tracing::GpuWork> parts = recorder_->take_work();
  if (parts.back().lost > 0) {
    throw std::runtime_error("CUPTI lost " + std::to_string(parts.back().lost) +
                             " records of a timed run: time fewer launches, or use the host clock");
  }
  for (std::size_t back = 0; back < count; ++back) {
    const auto seen = parts.size() < 2 * count ? tracing::GpuWork{} : *(parts.rbegin() + 2 * back);
    require_gpu_work(seen);
    samples.at(count - 1 - back).time =
        std::chrono::nanoseconds(std::max<std::int64_t>(seen.busy_ns, 1));
  }
  return samples;
}

Sample Sampler::take_by_events(const Work& work, const Timing& timing) {
  prepare(timing);
  Seconds elsewhere{};
  const Seconds elapsed = time_on_host([&] {
    start_.record(stream(timing));
    work(stream(timing));
    stop_.record(stream(timing));
    cuda::check(cudaStreamSynchronize(stream(timing)));
    elsewhere = time_on_host(await_device);
  });
  // Work on other streams shows only in the wait for the device, where that is more than a call.
  constexpr Seconds idle_wait{20e-6};
  return {stop_.since(start_) + (elsewhere > idle_wait ? elsewhere : Seconds{}),
          is_throttled(timing), elapsed};
}

void Sampler::launch_probe() {
  launch_clock_probe(static_cast<float*>(cuda::device_address(hertz_.data())), stream());
}

double Sampler::clock_hertz() {
  launch_probe();
  stream_.synchronize();
  return *hertz_.data();
}

bool Sampler::is_throttled(const Timing& timing) {
  const double hertz = clock_hertz();
  highest_hertz_ = std::max(highest_hertz_, hertz);
  return hertz < timing.throttle_floor * highest_hertz_;
}

void Sampler::let_clock_recover() {
  constexpr double recovered_share = 0.97;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
  while (clock_hertz() < recovered_share * highest_hertz_) {
    if (std::chrono::steady_clock::now() > deadline) {
      highest_hertz_ = *hertz_.data();  // a card that has grown warm stays slower
      return;
    }
  }
}

}  // namespace gpugate::harness
