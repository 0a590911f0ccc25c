#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace gpugate::harness {

// Lives in pinned memory, where the host and the two kernels below all see it.
struct Signals {
  int released;
  int timed_out;
  float clock_hertz;
};

// Spins until `released` is set, or sets `timed_out` after `limit_nanoseconds`.
void launch_hold(Signals* signals, std::uint64_t limit_nanoseconds, cudaStream_t stream);

// Sets `clock_hertz`: a thread's cycles against the global timer, which no throttle slows.
void launch_clock_probe(Signals* signals, cudaStream_t stream);

// The control's three arrays each hold `count` 16-byte words.
struct ControlArrays {
  uint4* left;
  uint4* right;
  uint4* out;
  std::size_t count;
};

void launch_control_fill(const ControlArrays& arrays, cudaStream_t stream);
void launch_control(const ControlArrays& arrays, cudaStream_t stream);
// Sets `*wrong` where a word of the output is not what the control should have written.
void launch_control_check(const ControlArrays& arrays, int* wrong, cudaStream_t stream);

}  // namespace gpugate::harness
