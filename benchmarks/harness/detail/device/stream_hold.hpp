#pragma once

#include <cstdint>

#include "detail/device/kernels.hpp"

namespace gpugate::harness {

// Keeps a stream from running what is queued on it until this is destroyed, by an exception too.
class StreamHold {
 public:
  // The limit ends the deadlock of held work that waits for its own stream.
  static constexpr std::uint64_t limit_nanoseconds = 2'000'000'000;

  StreamHold(Signals* on_host, Signals* on_device, cudaStream_t stream) : signals_(on_host) {
    signals_->released = 0;
    signals_->timed_out = 0;
    launch_hold(on_device, limit_nanoseconds, stream);
  }
  ~StreamHold() { signals_->released = 1; }
  StreamHold(const StreamHold&) = delete;
  StreamHold& operator=(const StreamHold&) = delete;

 private:
  volatile Signals* signals_;
};

}  // namespace gpugate::harness
