#include "statistics/figure.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace gpugate {

double median(std::span<const double> values) {
  if (values.size() <= 2) {
    return std::midpoint(values.front(), values.back());
  }
  std::vector<double> copy(values.begin(), values.end());
  const auto middle = copy.begin() + static_cast<std::ptrdiff_t>(copy.size() / 2);
  std::nth_element(copy.begin(), middle, copy.end());
  if (copy.size() % 2 == 1) {
    return *middle;
  }
  return std::midpoint(*std::max_element(copy.begin(), middle), *middle);
}

double process_figure(const Row& row) { return median(row.repetition_seconds); }

}  // namespace gpugate
