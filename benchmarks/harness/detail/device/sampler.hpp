#pragma once

#include <functional>

#include "detail/device/kernels.hpp"
#include "detail/host/sampling.hpp"
#include "gpugate/cuda/buffer.hpp"
#include "gpugate/cuda/event.hpp"
#include "gpugate/cuda/stream.hpp"
#include "gpugate/harness/bench.hpp"

namespace gpugate::harness {

using Work = std::function<void(cudaStream_t)>;

// Times single runs of GPU work on the current device.
class Sampler {
 public:
  Sampler();

  [[nodiscard]] cudaStream_t stream(const Timing& timing = {}) const noexcept {
    return timing.stream.value_or(stream_.get());
  }

  // Runs the work once, unheld and untimed. Do so before `take`: the first launch of a kernel
  // loads it, which waits for the device.
  void warm_up(const Work& work, const Timing& timing);

  // Brings the device to the state that a sample starts from, and waits for that.
  void prepare(const Timing& timing);

  Sample take(const Work& work, const Timing& timing);

  // Idles, for a quarter of a second at most, so that the next row does not start throttled.
  void let_clock_recover();

 private:
  void flush_if_cold(const Timing& timing);
  Sample take_on_device_clock(const Work& work, const Timing& timing);

  cuda::Stream stream_;
  cuda::Event start_;
  cuda::Event stop_;
  cuda::DeviceBuffer<std::byte> l2_filler_;
  cuda::PinnedBuffer<Signals> signals_;
  Signals* signals_on_device_;
  bool may_hold_;
  double highest_hertz_ = 0;
};

}  // namespace gpugate::harness
