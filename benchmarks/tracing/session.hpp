#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "tracing/activity.hpp"

namespace gpugate::tracing {

// Tracing cannot be done here. The message says why, and what would help.
class TracingUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Batch {
  std::vector<Activity> activities;
  std::size_t lost = 0;  // dropped by CUPTI, or not finished when they were flushed
};

// Traces the whole process for as long as it lives. CUPTI allows one at a time.
class Session {
 public:
  // Called on any thread, one call at a time. It must not call CUDA.
  using Sink = std::function<void(Batch)>;

  explicit Session(Sink sink);  // throws `TracingUnavailable`
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Hands the sink the buffers whose work is over. Safe while the program runs.
  static void flush_finished();
  // Hands the sink everything, finished or not.
  static void flush_all();

  // On the clock of the activities.
  static std::uint64_t now_ns();

  // For a session that starts inside the driver's own start-up: keeps the records that a device
  // reset would lose, and counts unified memory's migrations and faults if asked to. Where either
  // is impossible, `report_gap` is told why, perhaps later.
  static void follow_driver(bool count_unified_memory, void (*report_gap)(const std::string&));
};

}  // namespace gpugate::tracing
