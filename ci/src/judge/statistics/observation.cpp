#include "judge/statistics/observation.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>

#include "judge/constants.hpp"
#include "judge/statistics/difference.hpp"
#include "model/statistics.hpp"

namespace gpugate::judge {
namespace {

// Infinite where all repetitions are equal, or none are.
double smallest_gap_among_ties(Observations observations) {
  std::vector<double> seconds;
  for (const Observation& observation : observations) {
    const std::vector<double>& repetitions = observation.row->repetition_seconds;
    seconds.insert(seconds.end(), repetitions.begin(), repetitions.end());
  }
  std::sort(seconds.begin(), seconds.end());
  double gap = std::numeric_limits<double>::infinity();
  bool ties = false;
  for (std::size_t index = 1; index < seconds.size(); ++index) {
    const double step = seconds[index] - seconds[index - 1];
    // CUDA events report single-precision numbers.
    const bool equal = step <= 1e-6 * seconds[index];
    ties = ties || equal;
    gap = equal ? gap : std::min(gap, step);
  }
  return ties ? gap : std::numeric_limits<double>::infinity();
}

}  // namespace

Observation observe(const Process& process, const Row& row) {
  std::vector<double> logs = row.repetition_seconds;
  for (double& value : logs) {
    value = std::log(value);
  }
  const double seconds = median_seconds(row);
  return {&process, &row, seconds, std::log(seconds), standard_deviation(logs)};
}

std::vector<double> log_seconds_of(Observations observations) {
  std::vector<double> logs;
  logs.reserve(observations.size());
  for (const Observation& observation : observations) {
    logs.push_back(observation.log_seconds);
  }
  return logs;
}

double repetition_deviation_of(Observations first, Observations second) {
  std::vector<double> variances;
  for (const Observations side : {first, second}) {
    for (const Observation& observation : side) {
      if (observation.row->repetition_seconds.size() > 1) {
        variances.push_back(observation.repetition_deviation * observation.repetition_deviation);
      }
    }
  }
  if (variances.empty()) {
    return 0;
  }
  if (variances.size() >= enough_processes) {
    variances.erase(std::max_element(variances.begin(), variances.end()));
  }
  return std::sqrt(std::accumulate(variances.begin(), variances.end(), 0.0) /
                   static_cast<double>(variances.size()));
}

double timer_tick_of(Observations first, Observations second) {
  const double gap = std::min(smallest_gap_among_ties(first), smallest_gap_among_ties(second));
  if (std::isinf(gap)) {
    return 0;
  }
  // A gap near the time itself is an outlier, not a tick. A median can fall between two ticks.
  const double ticks = first.front().seconds / gap;
  return ticks >= 2.9 && std::abs(std::remainder(ticks, 0.5)) < 0.02 ? gap : 0;
}

}  // namespace gpugate::judge
