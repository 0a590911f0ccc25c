#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <limits>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "judge/history/track.hpp"

namespace gpugate::judge {
namespace {

// Cuts a track into stretches, and heals the weakest cut for as long as its strength is under a
// bound. Healing a cut changes only its two neighbours, so n cuts take n log n steps.
class Cuts {
 public:
  explicit Cuts(std::size_t size) : size_(size) {
    for (std::size_t place = 1; place < size; ++place) {
      strengths_.emplace_hint(strengths_.end(), place, 0);
    }
  }

  [[nodiscard]] std::vector<std::size_t> places() const {
    std::vector<std::size_t> places;
    for (const auto& [place, strength] : strengths_) {
      places.push_back(place);
    }
    return places;
  }

  [[nodiscard]] std::pair<Stretch, Stretch> around(std::size_t place) const {
    const auto cut = strengths_.find(place);
    const auto next = std::next(cut);
    return {{cut == strengths_.begin() ? 0 : std::prev(cut)->first, place},
            {place, next == strengths_.end() ? size_ : next->first}};
  }

  void move(std::size_t from, std::size_t to) {
    strengths_.erase(from);
    strengths_.emplace(to, 0);
  }

  template <typename Strength>
  void heal_under(double bound, Strength strength_of) {
    std::set<std::pair<double, std::size_t>> weakest;
    const auto weigh = [&](std::size_t place) {
      if (const auto cut = strengths_.find(place); cut != strengths_.end()) {
        weakest.erase({cut->second, place});
        const auto [before, after] = around(place);
        cut->second = strength_of(before, after);
        weakest.emplace(cut->second, place);
      }
    };
    for (const std::size_t place : places()) {
      weigh(place);
    }
    while (!weakest.empty() && weakest.begin()->first <= bound) {
      const std::size_t place = weakest.extract(weakest.begin()).value().second;
      const auto [before, after] = around(place);
      strengths_.erase(place);
      weigh(before.begin);
      weigh(after.end);
    }
  }

 private:
  std::size_t size_;
  std::map<std::size_t, double> strengths_;
};

std::pair<Stretch, Stretch> near_cut(Stretch before, Stretch after, std::size_t commits) {
  return {{before.end - std::min(before.size(), commits), before.end},
          {after.begin, after.begin + std::min(after.size(), commits)}};
}

// The sums of absolute misses that a step and a straight line leave around a cut.
struct Misses {
  double step = 0;
  double line = 0;
};

Misses misses_around(const Track& track, std::pair<Stretch, Stretch> sides) {
  const auto [before, after] = sides;
  const auto middle_of = [](Stretch stretch) {
    return static_cast<double>(stretch.begin + stretch.end - 1) / 2;
  };
  const double from = track.level_of(before);
  const double to = track.level_of(after);
  const double slope = (to - from) / (middle_of(after) - middle_of(before));
  Misses misses;
  for (std::size_t index = before.begin; index < after.end; ++index) {
    const double level = track.levels()[index];
    misses.step += std::abs(level - (index < before.end ? from : to));
    misses.line +=
        std::abs(level - from - slope * (static_cast<double>(index) - middle_of(before)));
  }
  return misses;
}

// A cut through a slope also has two levels beside it.
bool is_part_of_a_slope(const Track& track, Stretch before, Stretch after) {
  const Misses near = misses_around(track, near_cut(before, after, 5));
  const Misses far = misses_around(track, {before, after});
  return near.line < 0.7 * near.step || (far.line < 0.9 * far.step && near.step > 0.6 * near.line);
}

// Where the level of `before` best gives way to that of `after`.
std::size_t best_cut(const Track& track, Stretch before, Stretch after) {
  const double from = track.level_of(before);
  const double to = track.level_of(after);
  std::size_t best = after.begin;
  double cost = 0;
  double least_cost = std::numeric_limits<double>::infinity();
  for (std::size_t index = before.begin; index + 1 < after.end; ++index) {
    cost += std::abs(track.levels()[index] - from) - std::abs(track.levels()[index] - to);
    if (cost < least_cost) {
      least_cost = cost;
      best = index + 1;
    }
  }
  return best;
}

// Ward's merging leaves every cut that might be a step, and few others.
Cuts likely_cuts(const Track& track, double threshold) {
  std::vector<double> sums{0};
  std::partial_sum(track.levels().begin(), track.levels().end(), std::back_inserter(sums));
  const auto mean_of = [&sums](Stretch stretch) {
    return (sums[stretch.end] - sums[stretch.begin]) / static_cast<double>(stretch.size());
  };
  Cuts cuts(track.size());
  cuts.heal_under(std::max(3.5 * track.noise(), threshold / 4), [&](Stretch before, Stretch after) {
    const auto pairs = static_cast<double>(before.size() * after.size());
    return std::abs(mean_of(after) - mean_of(before)) *
           std::sqrt(pairs / static_cast<double>(before.size() + after.size()));
  });
  return cuts;
}

}  // namespace

std::vector<PlacedShift> find_steps(const Track& track, const ShiftTest& test) {
  // A cut that is no step has a strength from -1 to 0, so that the smallest heal first.
  const auto strength_of = [&](Stretch whole_before, Stretch whole_after) {
    const auto [before, after] = near_cut(whole_before, whole_after, Track::window);
    const double size = std::abs(track.level_of(after) - track.level_of(before));
    if (size > test.threshold / 2 && !is_part_of_a_slope(track, before, after)) {
      const std::optional<Shift> shift = track.shift_between(before, after, test.tail);
      if (shift && shift->clearance() > 0 && std::abs(shift->estimate) > test.threshold) {
        return 1.0;
      }
    }
    const auto shorter = static_cast<double>(std::min(before.size(), after.size()));
    return -1 / (1 + size * std::sqrt(shorter));
  };
  Cuts cuts = likely_cuts(track, test.threshold);
  cuts.heal_under(0, strength_of);
  for (const std::size_t place : cuts.places()) {
    const auto [whole_before, whole_after] = cuts.around(place);
    const auto [before, after] = near_cut(whole_before, whole_after, Track::window);
    cuts.move(place, best_cut(track, before, after));
  }
  cuts.heal_under(0, strength_of);

  std::vector<PlacedShift> steps;
  for (const std::size_t place : cuts.places()) {
    const auto [whole_before, whole_after] = cuts.around(place);
    const auto [before, after] = near_cut(whole_before, whole_after, Track::window);
    if (const std::optional<Shift> shift = track.shift_between(before, after, test.tail)) {
      steps.push_back({place, place, *shift});
    }
  }
  return steps;
}

}  // namespace gpugate::judge
