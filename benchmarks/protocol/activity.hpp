#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

// What the tracer logs and the gate reads back.
namespace gpugate::protocol {

// Of the evidence file and of the profiler's log. docs/causes.md describes both.
inline constexpr int activity_format_version = 1;

struct Launch {
  std::array<std::int64_t, 3> grid{1, 1, 1};
  std::array<std::int64_t, 3> block{1, 1, 1};
  std::int64_t registers = 0;
  std::int64_t local_bytes = 0;
  std::int64_t shared_bytes = 0;
  std::int64_t dynamic_shared_bytes = 0;  // of those; not logged
  std::optional<double> occupancy;
  std::string architecture;
};

// One thing that happened on the GPU, or one call of the CUDA API.
struct Activity {
  // "kernel", "copy", "fill", "call", "migration", "gpu_faults" or "cpu_faults".
  std::string kind;
  std::string name;  // a kernel, a function, or a direction such as "HtoD"
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  std::int64_t device = 0;
  std::int64_t stream = 0;
  std::int64_t thread = 0;
  std::int64_t bytes = 0;
  std::int64_t count = 0;  // of page faults
  std::string source;      // kinds of memory
  std::string destination;
  Launch launch;  // of a kernel
};

}  // namespace gpugate::protocol
