#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace gpugate::tracing {

// Records what benchmarks do on the GPU, for the gate to name the cause of a slowdown. Tracing
// slows every CUDA call for as long as a recorder lives, so time nothing meanwhile.
class Recorder {
 public:
  // Before or after CUDA starts. Where CUPTI is missing, the work still runs and the file says why
  // it holds no traces.
  Recorder();
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // Runs warmed work once, on any streams and host threads, and waits for the device. That wait is
  // not counted as the work's.
  void trace(const std::function<void()>& work);

  // Names the last trace, if one is pending.
  void keep_as(const std::string& full_benchmark_name);

  // Writes the evidence file, whole or not at all. Throws `std::runtime_error` if it cannot.
  void write(const std::filesystem::path& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpugate::tracing
