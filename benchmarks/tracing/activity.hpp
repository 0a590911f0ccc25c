#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpugate::tracing {

// Of the evidence file and of the profiler's log. docs/causes.md describes both.
inline constexpr int format_version = 1;

struct Launch {
  std::array<int, 3> grid{};
  std::array<int, 3> block{};
  int registers = 0;
  std::uint32_t local_bytes = 0;
  int static_shared_bytes = 0;
  int dynamic_shared_bytes = 0;
  std::optional<double> occupancy;
  std::string architecture;
};

// One thing that happened on the GPU, or one call of the CUDA API.
struct Activity {
  // "kernel", "copy", "fill", "call", "migration", "gpu_faults" or "cpu_faults".
  std::string_view kind;
  std::string name;  // a kernel's symbol, a function, or a direction such as "HtoD"
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint32_t device = 0;
  std::uint32_t stream = 0;
  std::uint32_t thread = 0;
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;  // of page faults
  std::string_view source;  // kinds of memory
  std::string_view destination;
  std::optional<Launch> launch;
};

// JSON on one line. Written by hand so that users' benchmarks need no JSON library.
std::string to_json(const Activity& activity);
std::string json_string(std::string_view text);

}  // namespace gpugate::tracing
