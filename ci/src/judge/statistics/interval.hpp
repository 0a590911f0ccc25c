#pragma once

#include <algorithm>
#include <cmath>

#include "judge/statistics/conditions.hpp"
#include "judge/statistics/difference.hpp"
#include "judge/statistics/observation.hpp"

namespace gpugate::judge {

// A logarithm as a fraction of change; finite, whatever the times in the files.
inline double change_of(double logarithm) { return std::expm1(std::min(logarithm, 200.0)); }

// The change of one row. Every number is a logarithm: 0.01 is about 1% slower.
struct Interval {
  double base_level = 0;  // of seconds
  double estimate = 0;
  double standard_error = 0;
  double bound_error = 0;  // of either end, which moves with the estimated spread too
  double spread = 0;       // between pairs, or else between processes
  double noise = 0;        // the reach to each side that more processes shrink
  double allowance = 0;    // the reach to each side that they do not
  [[nodiscard]] double low() const { return estimate - noise - allowance; }
  [[nodiscard]] double high() const { return estimate + noise + allowance; }
};

// Each end is wrong with probability `tail`. Neither side may be empty.
Interval interval_of(Observations base, Observations head, const Conditions& conditions,
                     double tail);

// The change of the plain mean, over samples and processes, which is what a caller pays.
struct MeanChange {
  double estimate = 0;
  Difference of_processes;        // Welch's t on the logarithms of their means, with none left out
  double usual_rise_seconds = 0;  // between the medians of their means
};

MeanChange mean_change_of(Observations base, Observations head);

// How far the machine alone may move a row between two spells of measuring, as a logarithm. No
// number of processes removes this; interleaving does, and then it is zero. `spread` is the
// standard deviation between the row's processes.
double shift_allowance(Observations base, Observations head, double spread,
                       const Conditions& conditions);

}  // namespace gpugate::judge
