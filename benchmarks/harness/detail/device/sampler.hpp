#pragma once

#include <functional>
#include <vector>

#include "detail/host/sampling.hpp"
#include "gpugate/cuda/buffer.hpp"
#include "gpugate/cuda/event.hpp"
#include "gpugate/cuda/stream.hpp"
#include "gpugate/harness/bench.hpp"
#include "tracing/recorder.hpp"

namespace gpugate::harness {

using Work = std::function<void(cudaStream_t)>;

// Throws `std::runtime_error` where there was none.
void require_gpu_work(const tracing::GpuWork& seen);

// Times single runs of GPU work on the current device.
class Sampler {
 public:
  explicit Sampler(tracing::Recorder& recorder);

  [[nodiscard]] cudaStream_t stream(const Timing& timing = {}) const noexcept {
    return timing.stream.value_or(stream_.get());
  }

  // Runs the work untimed. Do so before `take`, since a kernel's first launch loads it.
  void warm_up(const Work& work, const Timing& timing, unsigned runs) const;

  // Brings the device to the state that a sample starts from, and waits for that.
  void prepare(const Timing& timing);

  // Throws `std::runtime_error` where the recorder lost work, or saw none in a run.
  std::vector<Sample> take(const Work& work, const Timing& timing, std::size_t count);
  Sample take_on_host(const Work& work, const Timing& timing);
  // For work that the recorder cannot time.
  Sample take_by_events(const Work& work, const Timing& timing);

  // Idles, for a quarter of a second at most, so that the next row does not start throttled.
  void let_clock_recover();

 private:
  Seconds run(const Work& work, const Timing& timing) const;
  void launch_probe();
  double clock_hertz();
  bool is_throttled(const Timing& timing);

  tracing::Recorder* recorder_;
  cuda::Stream stream_;
  cuda::Event start_;
  cuda::Event stop_;
  cuda::DeviceBuffer<std::byte> l2_filler_;
  cuda::PinnedBuffer<float> hertz_;
  double highest_hertz_ = 0;
};

}  // namespace gpugate::harness
