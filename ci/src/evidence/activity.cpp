#include "evidence/activity.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "evidence/kernel_name.hpp"
#include "model/error.hpp"

namespace gpugate {

Activity activity_from_json(const nlohmann::json& object) {
  // The tracer leaves out zeros and empty text.
  const auto number = [&](const char* key) { return object.value(key, std::int64_t{}); };
  const auto text = [&](const char* key) { return object.value(key, std::string{}); };
  Activity activity{.kind = object.at("kind"),
                    .name = text("name"),
                    .start_ns = number("start_ns"),
                    .end_ns = number("end_ns"),
                    .device = number("device"),
                    .stream = number("stream"),
                    .thread = number("thread"),
                    .bytes = number("bytes"),
                    .count = number("count"),
                    .source = text("source"),
                    .destination = text("destination"),
                    .architecture = text("architecture")};
  if (std::min({activity.start_ns, activity.bytes, activity.count}) < 0 ||
      activity.end_ns < activity.start_ns) {
    throw InputError("an activity has a negative size or length");
  }
  if (activity.kind == "kernel") {
    activity.name = kernel_name(activity.name);
    activity.launch = {.grid = object.at("grid"),
                       .block = object.at("block"),
                       .registers = number("registers"),
                       .local_bytes = number("local_bytes"),
                       .shared_bytes = number("shared_bytes")};
    if (const auto percent = number("occupancy_percent"); percent > 0) {
      activity.launch.occupancy = static_cast<double>(percent) / 100;
    }
  }
  return activity;
}

void put_in_order(std::vector<Activity>& activities) {
  std::ranges::stable_sort(activities, {}, [](const Activity& activity) {
    return std::pair(activity.start_ns, -activity.end_ns);
  });
  std::map<std::int64_t, std::int64_t> in_call_until;  // by thread
  std::vector<Activity> kept;
  kept.reserve(activities.size());
  for (auto& activity : activities) {
    if (activity.kind == "call") {
      auto& until = in_call_until[activity.thread];
      if (activity.start_ns < until && activity.end_ns <= until) {
        continue;
      }
      until = activity.end_ns;
    }
    kept.push_back(std::move(activity));
  }
  activities = std::move(kept);
}

std::string activity_label(const Activity& activity) {
  if (activity.kind == "kernel") {
    return short_kernel_name(activity.name);
  }
  if (activity.kind == "copy") {
    const std::string& memory =
        activity.source == "device" ? activity.destination : activity.source;
    return "[memcpy " + activity.name + (memory == "device" ? "" : ", " + memory) + ']';
  }
  if (activity.kind == "fill") {
    return "[memset]";
  }
  if (activity.kind == "migration") {
    return "[migration " + activity.name + ']';
  }
  if (activity.kind == "gpu_faults") {
    return "GPU page faults";
  }
  return activity.kind == "cpu_faults" ? "CPU page faults" : activity.name;
}

bool is_gpu_work(const Activity& activity) {
  return activity.kind == "kernel" || activity.kind == "copy" || activity.kind == "fill" ||
         activity.kind == "migration";
}

}  // namespace gpugate
