#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

// What cudaStream_t points to. Declared here so that a CPU project needs no CUDA header.
struct CUstream_st;

namespace gpugate {

namespace harness {
struct Measurement;
}

enum class Cache : std::uint8_t {
  cold,  // L2 is flushed before each sample
  warm,  // L2 holds what the sample before left there
};

enum class Clock : std::uint8_t {
  // CUDA events, on a stream that is held until all the work is queued, so launch latency stays
  // out. The work must only queue: it may not wait for the GPU, allocate, or copy pageable memory.
  device,
  // The host's clock, stopped once the whole device is idle. For any other work.
  host,
};

struct Timing {
  Cache cache = Cache::cold;
  Clock clock = Clock::device;
  // Set it for work on the device clock that crosses PCIe. The host clock implies it.
  bool host_bound = false;
  // Runs before each sample, outside the timed span: it restores inputs that the work changes.
  std::function<void(CUstream_st*)> prepare;
  // A sample is dropped as throttled where the card's clock is under this share of the highest
  // that the process has seen. Zero keeps all, for work that always runs at the power limit.
  double throttle_floor = 0.85;
};

// A benchmark's handle on the harness. Its function runs once in each process: it sets up, calls
// `measure` or `measure_cpu` once, and then calls `check`.
class Bench {
 public:
  Bench(harness::Measurement& measurement, std::size_t size)
      : measurement_(&measurement), size_(size) {}

  // The size that it was registered with, or zero.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  // Bytes read plus bytes written by one run of the work.
  void bytes(std::size_t bytes);

  // Places the row in the report's plots. Neither text may hold a space or `=`.
  void tag(std::string_view key, std::string_view value);

  // Warms up, then times many runs of `work`, which launches on the stream that it is given.
#ifdef GPUGATE_HAS_CUDA
  void measure(const std::function<void(CUstream_st*)>& work, const Timing& timing = {});
#endif

  // The same for work that never touches the GPU.
  void measure_cpu(const std::function<void()>& work);

  // A false `right` makes the row an error, never a time. So does a benchmark with no check.
  void check(bool right, std::string_view what_is_wrong = "the output is not the expected one");

  // Ends the benchmark as `skipped`.
  [[noreturn]] void skip(std::string_view reason);

 private:
  harness::Measurement* measurement_;
  std::size_t size_;
};

// Makes the compiler compute `value`, and finish every earlier write, in CPU work.
template <typename T>
void keep(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

}  // namespace gpugate
