#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "judge/history/track.hpp"

namespace gpugate::judge {
namespace {

// Extends the line through the places where a quarter and three quarters of the change are done.
PlacedShift place_drift(const Track& track, Stretch before, Stretch after, const Shift& shift,
                        Stretch bounds) {
  const double from = track.level_of(before);
  double first_quarter = static_cast<double>(before.begin);
  double third_quarter = first_quarter;
  for (std::size_t index = before.begin; index < after.end; ++index) {
    const double done = (track.levels()[index] - from) / shift.estimate;
    first_quarter += done < 0.25 ? 1 : 0;
    third_quarter += done < 0.75 ? 1 : 0;
  }
  const double quarter = (third_quarter - first_quarter) / 2;
  const auto place_of = [bounds](double place) {
    return static_cast<std::size_t>(std::clamp(std::round(place),
                                               static_cast<double>(bounds.begin + 1),
                                               static_cast<double>(bounds.end - 1)));
  };
  return {place_of(first_quarter - quarter), place_of(third_quarter + quarter), shift};
}

// The lowest and the highest block of commits, the earlier one first.
std::pair<Stretch, Stretch> extreme_blocks(const Track& track, Stretch stretch, std::size_t block) {
  std::vector<std::pair<double, std::size_t>> levels;
  const std::size_t blocks = stretch.size() / block;
  for (std::size_t index = 0; index < blocks; ++index) {
    const std::size_t begin = stretch.begin + index * (stretch.size() - block) / (blocks - 1);
    levels.emplace_back(track.level_of({begin, begin + block}), begin);
  }
  const auto [lowest, highest] = std::minmax_element(levels.begin(), levels.end());
  const auto [first, second] = std::minmax(lowest->second, highest->second);
  return {{first, first + block}, {second, second + block}};
}

}  // namespace

std::vector<PlacedShift> find_drifts(const Track& track, Stretch stretch, const ShiftTest& test) {
  const std::size_t block = std::clamp<std::size_t>(stretch.size() / 10, 3, Track::window);
  std::vector<PlacedShift> drifts;
  std::vector<Stretch> unsearched{stretch};
  while (!unsearched.empty()) {
    const Stretch part = unsearched.back();
    unsearched.pop_back();
    if (part.size() < 2 * block) {
      continue;
    }
    const auto [before, after] = extreme_blocks(track, part, block);
    const std::optional<Shift> shift = track.shift_between(before, after, test.tail);
    if (shift && shift->clearance() > 0 && std::abs(shift->estimate) > test.threshold) {
      drifts.push_back(place_drift(track, before, after, *shift, stretch));
      unsearched.push_back({part.begin, before.end});
      unsearched.push_back({after.begin, part.end});
    }
  }
  std::ranges::sort(drifts, {}, &PlacedShift::at);
  return drifts;
}

}  // namespace gpugate::judge
