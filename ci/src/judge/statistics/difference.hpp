#pragma once

#include <cstddef>
#include <span>

namespace gpugate::judge {

// Student's t on trimmed means. Outliers, up to a fifth, are left out at each end of a sample's
// mean, and pulled in to the nearest kept value for its variance. It assumes that
// the values are independent.
struct Difference {
  double estimate = 0;
  double standard_error = 0;
  double spread = 0;  // a robust standard deviation of one value
  std::size_t degrees_of_freedom = 0;
  bool tied = false;  // the kept values of a sample are all equal
};

// Of one sample of differences from zero (Tukey and McLaughlin). It needs two values.
Difference difference_of(std::span<const double> differences);

// Of the second sample from the first (Yuen). Lone processes have heavier tails than ratios, so a
// tenth is always trimmed. Neither may be empty; one value each gives an
// estimate and nothing else.
Difference difference_of(std::span<const double> first, std::span<const double> second);

// `values` must not be empty.
double trimmed_mean(std::span<const double> values);

// Zero for fewer than two values.
double standard_deviation(std::span<const double> values);

// The value that Student's t exceeds with probability `tail`. Answers are remembered, since a
// suite asks the same few questions for thousands of rows.
double t_quantile(double tail, std::size_t degrees_of_freedom);

}  // namespace gpugate::judge
