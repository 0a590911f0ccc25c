#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "model/evidence.hpp"

namespace gpugate {

// The newest version of the harness's evidence file and of the profiler's log.
inline constexpr int activity_format_version = 1;

// One thing that happened on the GPU, or one call of the CUDA API, as the tracer logged it.
struct Activity {
  // "kernel", "copy", "fill", "call", "migration", "gpu_faults" or "cpu_faults".
  std::string kind;
  std::string name;  // a demangled kernel, a function, or a direction such as "HtoD"
  std::int64_t start_ns = 0;
  std::int64_t end_ns = 0;
  std::int64_t device = 0;
  std::int64_t stream = 0;
  std::int64_t thread = 0;
  std::int64_t bytes = 0;
  std::int64_t count = 0;  // of page faults
  std::string source;      // kinds of memory
  std::string destination;
  KernelLaunches launch;  // of a kernel; its name is left empty
  std::string architecture;
};

// Throws a JSON error or `InputError` if the object is malformed.
Activity activity_from_json(const nlohmann::json& object);

// Sorts by start, and drops the calls that other calls made, so that nothing counts twice.
void put_in_order(std::vector<Activity>& activities);

// "add<float>", "[memcpy HtoD, pageable]", "cudaMalloc".
std::string activity_label(const Activity& activity);

// Kernels, copies, fills and migrations.
bool is_gpu_work(const Activity& activity);

}  // namespace gpugate
