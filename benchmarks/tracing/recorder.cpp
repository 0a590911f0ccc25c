#include "tracing/recorder.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "tracing/activity.hpp"
#include "tracing/devices.hpp"
#include "tracing/session.hpp"

namespace gpugate::tracing {
namespace {

// Of one trace. It bounds the evidence file at about 20 MB a benchmark.
constexpr std::size_t most_activities = 100'000;

// A loop that polls makes any number of such calls, and they tell nothing.
bool is_polling(const Activity& activity) {
  return activity.kind == "call" && activity.name.ends_with("Query");
}

std::string json_lines(const std::vector<std::string>& items) {
  std::string json;
  for (const auto& item : items) {
    json += (json.empty() ? "\n" : ",\n") + item;
  }
  return json;
}

bool is_under_another_tool() {
  return std::ranges::any_of(
      std::array{"CUDA_INJECTION64_PATH", "NV_COMPUTE_PROFILER_PERFWORKS_DIR",
                 "NV_NSIGHT_INJECTION_PORT_BASE", "NV_SANITIZER_INJECTION_PORT_BASE"},
      [](const char* variable) {
        const char* const value = std::getenv(variable);
        return value != nullptr && *value != '\0';
      });
}

}  // namespace

struct Recorder::State {
  struct Span {
    std::int64_t start_ns = 0;
    std::int64_t end_ns = 0;
    std::uint32_t correlation = 0;
    bool is_link = false;
    bool is_marker = false;
  };
  // What has come since the last flush.
  struct Inbox {
    bool keeps_activities = false;
    std::size_t lost = 0;
    std::vector<Span> spans;
    std::vector<Activity> activities;
  };

  std::mutex mutex;  // CUPTI's threads deliver too
  Inbox inbox;
  HeldMemory memory;
  std::optional<Session> session;  // after those, which it fills until it ends
  bool is_unavailable = false;
  std::map<std::string, std::vector<Activity>> traces;
  std::vector<std::string> gaps;

  void receive(Batch batch) {
    const std::lock_guard lock(mutex);
    inbox.lost += batch.lost;
    for (Activity& activity : batch.activities) {
      if (activity.kind == "memory") {
        memory.add(activity);
        continue;
      }
      if (activity.kind != "call") {
        inbox.spans.push_back({activity.start_ns, activity.end_ns, activity.correlation,
                               activity.kind == "copy" && activity.name != "DtoD",
                               protocol::names_any(activity.name, {marker_kernel})});
      }
      if (inbox.keeps_activities && !is_polling(activity)) {
        if (inbox.activities.size() < most_activities) {
          inbox.activities.push_back(std::move(activity));
        } else {
          ++inbox.lost;
        }
      }
    }
  }

  static std::vector<GpuWork> work_in(std::vector<Span> spans, std::size_t lost) {
    std::ranges::sort(spans, {}, &Span::correlation);  // as they were launched
    std::vector<GpuWork> parts(1);
    BusyTime busy;
    for (const Span& span : spans) {
      if (span.is_marker) {
        parts.emplace_back();
        busy = {};
        continue;
      }
      GpuWork& work = parts.back();
      ++work.count;
      work.busy_ns += busy.add({.start_ns = span.start_ns, .end_ns = span.end_ns});
      work.link_ns += span.is_link ? span.end_ns - span.start_ns : 0;
    }
    parts.back().lost = lost;
    return parts;
  }

  // `flush_all` also gives what is incomplete, but delays the next launch by half a millisecond.
  Inbox take(void (&flush)(), bool keeps_activities = false) {
    if (session) {
      flush();
    }
    const std::lock_guard lock(mutex);
    return std::exchange(inbox, {keeps_activities});
  }
};

Recorder::Recorder() : state_(std::make_unique<State>()) {}

Recorder::~Recorder() { stop(); }

void Recorder::start() {
  if (state_->session || state_->is_unavailable) {
    return;
  }
  try {
    if (is_under_another_tool()) {
      throw TracingUnavailable("another profiler is attached");
    }
    wait_for_devices();  // a missing driver is a clearer reason than CUPTI's error for it
    state_->session.emplace([this](Batch batch) { state_->receive(std::move(batch)); },
                            KernelTiming::concurrent, Beside::memory, small_buffer_bytes);
  } catch (const TracingUnavailable& error) {
    state_->is_unavailable = true;
    state_->gaps.push_back(std::string("benchmarks were timed by events, and not traced: ") +
                           error.what());
  }
}

void Recorder::stop() { state_->session.reset(); }

bool Recorder::is_recording() const { return state_->session.has_value(); }

std::vector<GpuWork> Recorder::take_work() {
  State::Inbox seen = state_->take(Session::flush_finished);
  return State::work_in(std::move(seen.spans), seen.lost);
}

GpuWork Recorder::trace(const std::string& name, const std::function<void()>& work) {
  if (!state_->session) {
    work();
    return {};
  }
  wait_for_devices();
  state_->take(Session::flush_finished, true);
  {
    const struct Calls {
      Calls() { Session::trace_calls(true); }
      ~Calls() { Session::trace_calls(false); }
    } calls;
    work();
  }
  wait_for_devices();
  State::Inbox seen = state_->take(Session::flush_all);
  GpuWork done = State::work_in(std::move(seen.spans), seen.lost).back();
  for (Activity& activity : seen.activities) {
    done.prefetches |= activity.kind == "call" && protocol::names_any(activity.name, {"Prefetch"});
    if (activity.kind == "kernel") {
      describe_on_device(activity.launch, activity.device);
    }
  }
  if (done.lost == 0) {
    state_->traces[name] = std::move(seen.activities);
  } else {  // part of a trace would look like work that was taken out
    state_->gaps.push_back(name + " was not traced: " + std::to_string(done.lost) +
                           " of its records were lost, or lay past the limit of " +
                           std::to_string(most_activities));
  }
  return done;
}

HeldMemory Recorder::memory() const {
  const std::lock_guard lock(state_->mutex);
  return state_->memory;
}

void Recorder::forget_memory() {
  state_->take(Session::flush_all);
  const std::lock_guard lock(state_->mutex);
  state_->memory = {};
}

void Recorder::write(const std::filesystem::path& path) const {
  std::vector<std::string> gaps;
  gaps.reserve(state_->gaps.size());
  for (const auto& gap : state_->gaps) {
    gaps.push_back(json_string(gap));
  }
  std::vector<std::string> traces;
  for (const auto& [name, activities] : state_->traces) {
    std::vector<std::string> lines;
    lines.reserve(activities.size());
    for (const auto& activity : activities) {
      lines.push_back(to_json(activity));
    }
    traces.push_back(json_string(name) + ":[" + json_lines(lines) + ']');
  }

  const std::filesystem::path draft = path.string() + ".part";
  std::ofstream file(draft);
  file << "{\"version\":" << protocol::activity_format_version << ",\n\"gaps\":["
       << json_lines(gaps) << "],\n\"activities\":{" << json_lines(traces) << "}}\n";
  file.close();
  std::error_code error;
  if (file) {
    std::filesystem::rename(draft, path, error);
  }
  if (!file || error) {
    std::filesystem::remove(draft, error);
    throw std::runtime_error(path.string() + ": cannot write the evidence file");
  }
}

}  // namespace gpugate::tracing
