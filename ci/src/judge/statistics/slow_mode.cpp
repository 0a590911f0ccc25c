#include "judge/statistics/slow_mode.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "judge/constants.hpp"
#include "judge/statistics/difference.hpp"
#include "model/statistics.hpp"

namespace gpugate::judge {
namespace {

const std::vector<double>& finest_times(const Row& row) {
  return row.sample_seconds.empty() ? row.repetition_seconds : row.sample_seconds;
}

std::vector<double> stall_weights(Observations side) {
  std::vector<double> weights;
  for (const Observation& observation : side) {
    const std::vector<double>& times = finest_times(*observation.row);
    weights.push_back(std::log(mean(times) / median(times)));
  }
  return weights;
}

}  // namespace

Stalls stalls_of(Observations base, Observations head, double tail) {
  const Row& then = *base.back().row;
  if (std::min(base.size(), head.size()) < enough_quiet_processes ||
      finest_times(then).size() == 1 ||
      then.sample_seconds.empty() != head.back().row->sample_seconds.empty()) {
    return {};
  }
  const Difference more = difference_of(stall_weights(base), stall_weights(head));
  const double noise = t_quantile(tail, more.degrees_of_freedom) * more.standard_error;
  return {more.estimate, more.estimate > noise};
}

SlowMode slow_mode_of(Observations base, Observations head, double allowance) {
  // The line comes from both sides together, so it favours neither.
  std::vector<double> all = log_seconds_of(base);
  const std::vector<double> of_head = log_seconds_of(head);
  all.insert(all.end(), of_head.begin(), of_head.end());
  const double usual = median(all);
  const double line =
      usual + allowance + std::max(gross_change, slow_mode_deviations * robust_deviation(all));
  std::vector<double> slow = of_head;
  std::erase_if(slow, [&](double value) { return value <= line; });
  if (slow.empty()) {
    return {};
  }
  const auto total = static_cast<std::size_t>(
      std::ranges::count_if(all, [&](double value) { return value > line; }));
  SlowMode mode{
      .in_base = total - slow.size(), .in_head = slow.size(), .change = median(slow) - usual};
  mode.excess = static_cast<double>(mode.in_head) / static_cast<double>(head.size()) -
                static_cast<double>(mode.in_base) / static_cast<double>(base.size());
  mode.chance = chance_of_at_least(mode.in_head, head.size(), total, all.size());
  return mode;
}

}  // namespace gpugate::judge
