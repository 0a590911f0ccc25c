#include <fmt/format.h>
#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "render/text/text.hpp"
#include "support/kernel_name.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

struct Tally {
  std::string label;
  std::int64_t calls = 0;
  std::int64_t total_ns = 0;
  std::int64_t least_ns = std::numeric_limits<std::int64_t>::max();
  std::int64_t most_ns = 0;
  std::int64_t bytes = 0;
  std::int64_t faults = 0;

  void add(const Activity& activity) {
    const std::int64_t length = activity.end_ns - activity.start_ns;
    label = calls++ == 0 ? activity_label(activity) : label;
    total_ns += length;
    least_ns = std::min(least_ns, length);
    most_ns = std::max(most_ns, length);
    bytes += activity.bytes;
    faults += activity.count;
  }
};

// By kind, full name and kinds of memory.
using Tallies = std::map<std::string, Tally>;

std::string nanoseconds_text(double nanoseconds) { return duration_text(nanoseconds / 1e9); }

std::string tally_table(std::string_view title, const Tallies& tallies) {
  std::vector<Tally> rows;
  double total_ns = 0;
  for (const auto& [key, tally] : tallies) {
    rows.push_back(tally);
    total_ns += static_cast<double>(tally.total_ns);
  }
  if (rows.empty()) {
    return {};
  }
  std::ranges::stable_sort(rows, std::greater{}, &Tally::total_ns);
  const bool has_bytes = std::ranges::any_of(rows, [](const Tally& row) { return row.bytes > 0; });
  const auto bytes_cell = [&](const std::string& text) {
    return has_bytes ? fmt::format(" {:>12}", text) : "";
  };
  std::string table =
      fmt::format("\n{}\n{:>7} {:>9} {:>7} {:>9} {:>9} {:>9}{}  Name\n", title, "Share", "Time",
                  "Calls", "Average", "Minimum", "Maximum", bytes_cell("Bytes"));
  for (const auto& row : rows) {
    const auto time = static_cast<double>(row.total_ns);
    table += fmt::format(
        "{:>6.2f}% {:>9} {:>7} {:>9} {:>9} {:>9}{}  {}\n", 100 * time / std::max(total_ns, 1.0),
        nanoseconds_text(time), row.calls, nanoseconds_text(time / static_cast<double>(row.calls)),
        nanoseconds_text(static_cast<double>(row.least_ns)),
        nanoseconds_text(static_cast<double>(row.most_ns)),
        bytes_cell(row.bytes > 0 ? std::to_string(row.bytes) : ""), printable(row.label));
  }
  return table;
}

std::string page_fault_lines(const Tally& gpu, const Tally& cpu) {
  if (gpu.calls + cpu.calls == 0) {
    return {};
  }
  return fmt::format("\nUnified memory: page faults\n  GPU: {} in {}, taking {}\n  CPU: {}\n",
                     count_text(gpu.faults, "fault"), count_text(gpu.calls, "group"),
                     nanoseconds_text(static_cast<double>(gpu.total_ns)),
                     count_text(cpu.faults, "fault"));
}

}  // namespace

std::string profile_summary(const Profile& profile) {
  if (profile.empty()) {
    return "Nothing was profiled: no process started CUDA. It needs a GPU and its driver.\n";
  }
  Tallies work;
  Tallies calls;
  Tallies migrations;
  Tally gpu_faults;
  Tally cpu_faults;
  std::vector<std::string> processes;
  std::string gaps;
  for (const auto& process : profile) {
    processes.push_back(printable(fmt::format("{} (process {})", process.program, process.id)));
    for (const auto& gap : process.gaps) {
      gaps += fmt::format("\nIncomplete: {}: {}.\n", processes.back(), printable(gap));
    }
    for (const auto& activity : process.activities) {
      const std::string& kind = activity.kind;
      if (kind == "gpu_faults" || kind == "cpu_faults") {
        (kind == "gpu_faults" ? gpu_faults : cpu_faults).add(activity);
      } else {
        Tallies& table = kind == "call" ? calls : (kind == "migration" ? migrations : work);
        table[kind + activity.name + activity.source + activity.destination].add(activity);
      }
    }
  }
  return fmt::format("Profile of {}\n", list_text(processes)) +
         (work.empty() ? "\nNo kernel, copy or fill was recorded.\n"
                       : tally_table("GPU activities", work)) +
         tally_table("API calls", calls) + tally_table("Unified memory: migrations", migrations) +
         page_fault_lines(gpu_faults, cpu_faults) + gaps;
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

}  // namespace gpugate::render
