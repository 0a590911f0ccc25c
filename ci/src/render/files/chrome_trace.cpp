#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "render/text/text.hpp"

namespace gpugate::render {
namespace {

// Gives each activity a row, numbered across all processes. Viewers drop a span that partly
// overlaps another in its row, so such a span goes to a further row of the same title.
class TraceRows {
 public:
  struct Placed {
    int row = 0;
    std::string new_title;  // where the row is new
  };

  void start_process() {
    lanes_.clear();
    threads_.clear();
  }

  Placed place(const Activity& activity) {
    const std::string title = title_of(activity);
    auto& lanes = lanes_[title];
    for (auto& lane : lanes) {
      if (lane.busy_until_ns <= activity.start_ns) {
        lane.busy_until_ns = activity.end_ns;
        return {lane.row};
      }
    }
    lanes.push_back({++rows_, activity.end_ns});
    return {rows_, title};
  }

 private:
  struct Lane {
    int row = 0;
    std::int64_t busy_until_ns = 0;
  };

  std::string title_of(const Activity& activity) {
    if (activity.kind == "call") {
      const std::size_t next = threads_.size() + 1;
      return fmt::format("API calls, thread {}",
                         threads_.try_emplace(activity.thread, next).first->second);
    }
    if (activity.kind == "migration") {
      return fmt::format("GPU {}, migrations", activity.device);
    }
    return is_gpu_work(activity)
               ? fmt::format("GPU {}, stream {}", activity.device, activity.stream)
               : activity_label(activity);
  }

  std::map<std::string, std::vector<Lane>> lanes_;
  std::map<std::int64_t, std::size_t> threads_;
  int rows_ = 0;
};

nlohmann::json span_details(const Activity& activity) {
  if (activity.kind == "kernel") {
    return {{"kernel", activity.name},
            {"grid", activity.launch.grid},
            {"block", activity.launch.block},
            {"registers", activity.launch.registers},
            {"local_bytes", activity.launch.local_bytes},
            {"shared_bytes", activity.launch.shared_bytes}};
  }
  if (is_gpu_work(activity)) {
    return {{"bytes", activity.bytes}};
  }
  return activity.count > 0 ? nlohmann::json{{"faults", activity.count}} : nlohmann::json::object();
}

}  // namespace

std::string chrome_trace(const Profile& profile) {
  std::int64_t origin_ns = std::numeric_limits<std::int64_t>::max();
  for (const auto& process : profile) {
    if (!process.activities.empty()) {
      origin_ns = std::min(origin_ns, process.activities.front().start_ns);
    }
  }
  const auto microseconds = [](std::int64_t ns) { return static_cast<double>(ns) / 1e3; };
  // One event at a time: a long program's would not fit in memory as one JSON value.
  std::string events;
  const auto add = [&](const nlohmann::json& event) {
    events += events.empty() ? "\n" : ",\n";
    events += event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  TraceRows rows;
  for (const auto& process : profile) {
    const auto add_title = [&](const char* what, int row, const std::string& title) {
      add({{"ph", "M"},
           {"name", what},
           {"pid", process.id},
           {"tid", row},
           {"args", {{"name", title}}}});
    };
    add_title("process_name", 0, process.program);
    rows.start_process();
    for (const auto& activity : process.activities) {
      const auto [row, new_title] = rows.place(activity);
      if (!new_title.empty()) {
        add_title("thread_name", row, new_title + ", row");  // Perfetto appends the number
      }
      add({{"ph", "X"},
           {"name", activity_label(activity)},
           {"cat", activity.kind},
           {"pid", process.id},
           {"tid", row},
           {"ts", microseconds(activity.start_ns - origin_ns)},
           {"dur", microseconds(activity.end_ns - activity.start_ns)},
           {"args", span_details(activity)}});
    }
  }
  return R"({"displayTimeUnit":"ns","traceEvents":[)" + events + "\n]}\n";
}

}  // namespace gpugate::render
