#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace gpugate::protocol {

// The mean of the middle half: nearly as steady against outliers as the median, and less noisy.
// The harness reduces samples to repetitions with it, and the gate a pair's samples to one ratio.
inline double middle_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const auto cut = (std::ssize(values) + 1) / 4;
  return std::accumulate(values.begin() + cut, values.end() - cut, 0.0) /
         static_cast<double>(std::ssize(values) - 2 * cut);
}

}  // namespace gpugate::protocol
