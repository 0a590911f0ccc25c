#include "model/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/hypergeometric.hpp>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace gpugate::inline model {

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

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double robust_deviation(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) {
    value = std::abs(value - middle);
  }
  return 1.48 * median(values);
}

std::vector<double> log_ratios(std::span<const double> base, std::span<const double> head) {
  std::vector<double> ratios(std::min(base.size(), head.size()));
  for (std::size_t place = 0; place < ratios.size(); ++place) {
    ratios[place] = std::log(head[place]) - std::log(base[place]);
  }
  return ratios;
}

double chance_of_at_least(std::size_t hits, std::size_t drawn, std::size_t marked,
                          std::size_t all) {
  const boost::math::hypergeometric fair(marked, drawn, all);
  return cdf(complement(fair, hits)) + pdf(fair, hits);
}

double median_seconds(const Row& row) { return median(row.repetition_seconds); }

std::map<std::string, double> typical_seconds(const Side& side) {
  std::map<std::string, std::vector<double>> times;
  for (const Process& process : side.processes) {
    for (const Row& row : process.rows) {
      if (row.status == RowStatus::measured) {
        times[row.name].push_back(median_seconds(row));
      }
    }
  }
  std::map<std::string, double> typical;
  for (const auto& [name, seconds] : times) {
    typical[name] = median(seconds);
  }
  return typical;
}

}  // namespace gpugate::inline model
