#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tracing/gpu_usage.hpp"

namespace gpugate::tracing {

inline constexpr std::string_view marker_kernel = "gpugate_clock_probe";

struct GpuWork {
  std::int64_t count = 0;    // of kernels, copies and fills
  std::int64_t busy_ns = 0;  // in which any of them ran
  std::int64_t link_ns = 0;  // of the copies to and from the host
  std::size_t lost = 0;      // records
  bool prefetches = false;   // managed memory, which leaves no record; only a trace tells
};

// What a benchmark does on the GPU, on any stream and from any thread: its time, its memory, and a
// trace that lets the gate name the cause of a slowdown.
class Recorder {
 public:
  Recorder();
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // Before or after CUDA starts. Where CUPTI cannot be had, the calls below only run their work,
  // and the file says why it holds no traces.
  void start();
  // Recording slows each launch, and keeps other tools from CUPTI.
  void stop();
  [[nodiscard]] bool is_recording() const;

  // What came since the last call, in parts: each kernel with `marker_kernel` in its name begins a
  // new one. The last part counts the lost records of all. The device must be idle.
  std::vector<GpuWork> take_work();

  // Runs warmed work once and waits for the device, which does not count as the work's wait.
  GpuWork trace(const std::string& name, const std::function<void()>& work);

  // Of what was allocated between the last `forget_memory` and the last work that was taken.
  [[nodiscard]] HeldMemory memory() const;
  void forget_memory();

  // Writes the traces, whole or not at all. Throws `std::runtime_error` if it cannot.
  void write(const std::filesystem::path& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpugate::tracing
