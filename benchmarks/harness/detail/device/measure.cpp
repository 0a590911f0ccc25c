
#include <map>
#include <numeric>
#include <random>

#include "detail/device/card_context.hpp"
#include "detail/device/evidence.hpp"
#include "detail/device/nvml.hpp"
#include "detail/device/sampler.hpp"
#include "detail/device/spacers.hpp"
#include "detail/host/measurement.hpp"
#include "detail/host/turns.hpp"
#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/graph.hpp"
#include "gpugate/harness/bench.hpp"
#include "protocol/activity.hpp"
#include "tracing/marked_work.hpp"

namespace gpugate {
namespace harness {
namespace {

using Stopwatch = std::chrono::steady_clock;

// Kept for the whole process, so that throttling is judged against every row's clocks.
Sampler& sampler_of_current_device() {
  static std::map<int, Sampler> samplers;
  return samplers.try_emplace(cuda::current_device(), recorder()).first->second;
}

unsigned random_below(unsigned limit) {
  static std::mt19937 random{std::random_device{}()};
  return random() % limit;
}

Spacers& spacers_of(Measurement& measurement) {
  if (!measurement.spacers) {
    measurement.spacers = std::make_shared<Spacers>();
  }
  return *measurement.spacers;
}

bool is_short(const Measurement& measurement) {
  return measurement.is_recorded && !measurement.host_bound &&
         measurement.gpu_time < Seconds{200e-6};
}

// A turn costs half a millisecond, to switch contexts and to read the recorder. So short work takes
// several samples in one, after a run that brings back the code and the address translations.
std::vector<Sample> take_turn(const Measurement& measurement, Sampler& sampler, const Work& work,
                              const Timing& timing) {
  if (is_short(measurement)) {
    sampler.warm_up(work, timing, 1);
    return sampler.take(work, timing, 2 * repetitions);
  }
  if (measurement.is_recorded) {
    return sampler.take(work, timing, 1);
  }
  return {timing.clock == Clock::host ? sampler.take_on_host(work, timing)
                                      : sampler.take_by_events(work, timing)};
}

// Chooses the row's clock from one traced run. The run before it loads code and starts libraries.
void get_to_know(Measurement& measurement, Sampler& sampler, const Work& work,
                 const Timing& timing) {
  sampler.prepare(timing);
  recorder().take_work();
  sampler.warm_up(work, {.stream = timing.stream}, 1);
  const tracing::GpuWork first_run = recorder().take_work().back();
  sampler.prepare(timing);
  const tracing::GpuWork traced =
      recorder().trace(measurement.name, [&] { work(sampler.stream(timing)); });
  const bool is_recorded = recorder().is_recording() && !traced.prefetches;
  measurement.gpu_time = std::chrono::nanoseconds(traced.busy_ns);
  measurement.is_recorded = is_recorded && timing.clock == Clock::device;
  if (is_recorded && first_run.count > 0) {
    require_gpu_work(traced);
  }
  if (timing.clock == Clock::device) {
    measurement.tags[protocol::clock_tag] = is_recorded ? "cupti" : "events";
  }
  measurement.host_bound =
      timing.host_bound || timing.clock == Clock::host || 10 * traced.link_ns > traced.busy_ns;
  if (timing.set_up_once || measurement.batch > 0 || !is_short(measurement)) {
    measurement.placements.stay();
  }
}

}  // namespace

void begin_set_up(Measurement& measurement) {
  if (cuda::why_no_gpu() || only_marks_work()) {
    return;
  }
  try {
    recorder().start();
    sampler_of_current_device();
    measurement.placements.begin();
    if (!measurement.placements.is_first()) {
      spacers_of(measurement).add(measurement.buffer_sizes);
      return;
    }
    // Processes that run one after the other would all get the same pages, lucky or not. Large
    // allocations take whole pages of 2 MiB, and small ones share a page in steps of 512 bytes.
    if (!samples_in_turns()) {
      spacers_of(measurement).add({(1 + random_below(64)) << 21, (1 + random_below(2048)) << 9});
    }
    recorder().forget_memory();
  } catch (const cuda::Error&) {  // if it lasts, the function will meet it too, and report it
    measurement.spacers.reset();
    measurement.placements.stay();
  }
  if (measurement.placements.is_first()) {
    measurement.set_up_began = Stopwatch::now();
  }
}

}  // namespace harness

void Bench::measure(const std::function<void(cudaStream_t)>& work, const Timing& timing) {
  using namespace harness;
  Measurement& measurement = *measurement_;
  require_unmeasured(measurement);
  const Seconds set_up = Stopwatch::now() - measurement.set_up_began - measurement.loading;
  Sampler& sampler = sampler_of_current_device();
  const bool is_first = measurement.placements.is_first();
  measurement.cold = timing.cache == Cache::cold;
  // A batch's later launches may find their data in L2.
  measurement.peak_bytes_per_second = measurement.batch > 0 ? 0 : card_peak_bytes_per_second();
  measurement.l2_bytes = cuda::attribute(cudaDevAttrL2CacheSize);
  if (only_marks_work()) {
    sampler.warm_up(work, timing, 1);
    sampler.prepare(timing);
    const Seconds time =
        time_on_host([&] { tracing::run_marked([&] { work(sampler.stream(timing)); }); });
    measurement.samples = {std::vector(repetitions, time)};
    return;
  }
  if (is_first) {
    get_to_know(measurement, sampler, work, timing);
  }
  // Work that is slow on every eighth call must not fall into step with the untimed runs.
  if (!measurement.host_bound && measurement.is_recorded && measurement.gpu_time < Seconds{0.001}) {
    sampler.warm_up(work, timing, 1 + random_below(16));
  }
  if (is_first && recorder().is_recording()) {
    measurement.peak_device_bytes = recorder().memory().peak_bytes;
  }
  if (!measurement.is_recorded) {
    recorder().stop();  // it would add its own time
  }
  const auto bytes = static_cast<std::int64_t>(measurement.peak_device_bytes.value_or(0));
  measurement.samples =
      measurement.series.extend([&] { return take_turn(measurement, sampler, work, timing); },
                                timing.cache, measurement.placements.turns_in(set_up, bytes));
  measurement.buffer_sizes = spacers_of(measurement).others_among(recorder().memory().allocations);
  measurement.placements.holds(
      std::reduce(measurement.buffer_sizes.begin(), measurement.buffer_sizes.end()));
  measurement.set_up_began = Stopwatch::now();
  if (!measurement.series.wants_more()) {
    measurement.other_processes = std::max(Nvml::card().processes() - 1 - sibling_processes(), 0);
    if (measurement.samples->throttled > 0) {
      sampler.let_clock_recover();
    }
  }
}

void Bench::measure_batch(const std::function<void(cudaStream_t, int)>& work, const Batch& batch,
                          const Timing& timing) {
  if (batch.launches < 1 || batch.buffer_sets < 1) {
    throw std::invalid_argument("a batch needs at least one launch and one set of buffers");
  }
  harness::require_unmeasured(*measurement_);
  harness::Sampler& sampler = harness::sampler_of_current_device();
  // A library may allocate or load on its first call, which a capture forbids.
  sampler.warm_up([&](cudaStream_t stream) { work(stream, 0); }, timing, 1);
  const cuda::Graph graph(sampler.stream(timing), [&] {
    for (int launch = 0; launch < batch.launches; ++launch) {
      work(sampler.stream(timing), launch % batch.buffer_sets);
      cuda::check_launch();
    }
  });
  measurement_->batch = batch.launches;
  measure([&](cudaStream_t stream) { graph.launch(stream); }, timing);
}

}  // namespace gpugate
