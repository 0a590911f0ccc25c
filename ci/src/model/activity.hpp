#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/activity.hpp"

namespace gpugate::inline model {

using protocol::Activity;

// Kernels, copies, fills and migrations.
inline bool is_gpu_work(const Activity& activity) {
  return activity.kind == "kernel" || activity.kind == "copy" || activity.kind == "fill" ||
         activity.kind == "migration";
}

// What one process did with CUDA.
struct ProcessProfile {
  std::int64_t id = 0;
  std::string program;
  std::vector<Activity> activities;  // in order of start
  std::vector<std::string> gaps;
};

using Profile = std::vector<ProcessProfile>;

}  // namespace gpugate::inline model
