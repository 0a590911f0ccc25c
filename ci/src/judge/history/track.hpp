#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "judge/statistics/observation.hpp"

namespace gpugate::judge {

// One row at one commit.
struct TrackPoint {
  std::size_t commit = 0;  // its place in the series
  std::vector<Observation> observations;
};

// The points from `begin` up to, but not including, `end`.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

// A change between two stretches, as logarithms.
struct Shift {
  double estimate = 0;
  double low = 0;
  double high = 0;

  // How far the interval stays from zero; negative where it holds zero.
  [[nodiscard]] double clearance() const { return estimate > 0 ? low : -high; }
};

// One row over the commits whose machines are comparable for it.
class Track {
 public:
  // The most commits on either side that a comparison looks at.
  static constexpr std::size_t window = 30;

  // With `pools_hosts`, the hosts' differences count as noise between commits.
  explicit Track(std::vector<TrackPoint> points, bool pools_hosts = false);

  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] const TrackPoint& point(std::size_t index) const { return points_[index]; }

  // The logarithm of each commit's time; corrected by the control where that is steadier.
  [[nodiscard]] const std::vector<double>& levels() const { return levels_; }
  [[nodiscard]] double level_of(Stretch stretch) const;

  // The standard deviation of a level while nothing changes; zero where too few commits show it.
  [[nodiscard]] double noise() const { return noise_; }

  // By the interval of any other comparison. Each end of it is wrong with probability `tail`. There
  // is none where a stretch has under three processes, which one stray process could carry.
  [[nodiscard]] std::optional<Shift> shift_between(Stretch before, Stretch after,
                                                   double tail) const;

 private:
  void correct_by_control();
  [[nodiscard]] std::vector<Observation> observations_in(Stretch stretch) const;

  std::vector<TrackPoint> points_;  // corrected like `levels_`
  bool pools_hosts_;
  std::vector<double> levels_;
  double noise_ = 0;
  std::optional<double> shifts_seen_;  // between neighbouring commits
};

// Places are those of the track's points.
struct PlacedShift {
  std::size_t at = 0;     // the first point that has moved
  std::size_t until = 0;  // the first point on the new level
  Shift shift;
};

// A shift counts where its interval excludes zero and its estimate passes `threshold`.
struct ShiftTest {
  double threshold = 0;  // as a logarithm
  double tail = 0;       // of one comparison
};

// Abrupt changes of level, in order.
std::vector<PlacedShift> find_steps(const Track& track, const ShiftTest& test);

// Gradual changes inside a stretch that holds no step, in order.
std::vector<PlacedShift> find_drifts(const Track& track, Stretch stretch, const ShiftTest& test);

}  // namespace gpugate::judge
