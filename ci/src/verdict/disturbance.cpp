#include "verdict/disturbance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/wording.hpp"
#include "statistics/figure.hpp"

namespace gpugate {
namespace {

// The harness drops throttled samples, so a few do no harm.
std::string disturbance_seen_by_harness(const Process& process) {
  std::int64_t kept = 0;
  std::int64_t throttled = 0;
  bool row_mostly_throttled = false;
  for (const Row& row : process.rows) {
    if (row.other_processes > 0) {
      return "another process used the card";
    }
    kept += row.samples;
    throttled += row.throttled_samples;
    row_mostly_throttled = row_mostly_throttled || row.throttled_samples > row.samples;
  }
  return row_mostly_throttled || 4 * throttled > kept ? "the card was throttled" : "";
}

// Where the controls of quiet processes lie, as logarithms.
struct ControlBand {
  double level = 0;
  double reach = 0;
};

std::optional<ControlBand> control_band_of(const Side& side,
                                           const std::vector<std::string>& disturbances) {
  std::vector<double> logs;
  for (std::size_t index = 0; index < side.processes.size(); ++index) {
    if (side.processes[index].control_seconds && disturbances[index].empty()) {
      logs.push_back(std::log(*side.processes[index].control_seconds));
    }
  }
  if (logs.size() < 3) {
    return std::nullopt;
  }
  const double level = median(logs);
  for (double& value : logs) {
    value = std::abs(value - level);
  }
  return ControlBand{level, std::clamp(8 * median(logs), 0.02, 0.04)};
}

}  // namespace

std::vector<std::string> process_disturbances(const Side& side) {
  std::vector<std::string> disturbances;
  disturbances.reserve(side.processes.size());
  for (const Process& process : side.processes) {
    disturbances.push_back(disturbance_seen_by_harness(process));
  }
  const std::optional<ControlBand> band = control_band_of(side, disturbances);
  for (std::size_t index = 0; band && index < disturbances.size(); ++index) {
    const std::optional<double> control = side.processes[index].control_seconds;
    if (control && disturbances[index].empty() &&
        std::abs(std::log(*control) - band->level) > band->reach) {
      disturbances[index] = "the control kernel moved";
    }
  }
  return disturbances;
}

std::optional<std::string> disturbance_of(const Side& side) {
  std::vector<std::string> reasons = process_disturbances(side);
  std::erase(reasons, "");
  const std::size_t count = reasons.size();
  if (count == 0) {
    return std::nullopt;
  }
  std::sort(reasons.begin(), reasons.end());
  reasons.erase(std::unique(reasons.begin(), reasons.end()), reasons.end());
  return fmt::format("{} of {} {} disturbed: {}", count,
                     count_text(side.processes.size(), "process", "processes"),
                     count == 1 ? "was" : "were", list_text(reasons));
}

}  // namespace gpugate
