#include <map>

#include "detail/device/card_context.hpp"
#include "detail/device/evidence.hpp"
#include "detail/device/nvml.hpp"
#include "detail/device/sampler.hpp"
#include "detail/host/measurement.hpp"
#include "gpugate/cuda/device.hpp"
#include "gpugate/harness/bench.hpp"

namespace gpugate {
namespace {

// Kept for the whole process, so that throttling is judged against every row's clocks.
harness::Sampler& sampler_of_current_device() {
  static std::map<int, harness::Sampler> samplers;
  return samplers[cuda::current_device()];
}

}  // namespace

void Bench::measure(const std::function<void(cudaStream_t)>& work, const Timing& timing) {
  harness::Measurement& measurement = *measurement_;
  harness::require_unmeasured(measurement);
  harness::Sampler& sampler = sampler_of_current_device();
  measurement.host_bound = timing.host_bound || timing.clock == Clock::host;
  measurement.cold = timing.cache == Cache::cold;
  measurement.peak_bytes_per_second = harness::card_peak_bytes_per_second();
  measurement.l2_bytes = cuda::attribute(cudaDevAttrL2CacheSize);

  sampler.warm_up(work, timing);
  if (harness::evidence_is_wanted()) {
    sampler.prepare(timing);
    const harness::Seconds traced = harness::time_on_host(
        [&] { harness::record_evidence(measurement.name, [&] { work(sampler.stream()); }); });
    measurement.samples = {std::vector(harness::repetitions, traced)};
    return;
  }
  measurement.samples = harness::warm_up_and_sample([&] { return sampler.take(work, timing); });
  measurement.other_processes = harness::Nvml::card().other_processes();
}

}  // namespace gpugate
