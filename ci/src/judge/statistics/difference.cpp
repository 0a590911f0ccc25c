#include "judge/statistics/difference.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "judge/constants.hpp"

namespace gpugate::judge {
namespace {

class TrimmedSample {
 public:
  explicit TrimmedSample(std::span<const double> values, bool only_outliers = false)
      : sorted_(values.begin(), values.end()) {
    std::sort(sorted_.begin(), sorted_.end());
    const auto most =
        static_cast<std::size_t>(most_trimmed_share * static_cast<double>(sorted_.size()));
    const double core_begin = sorted_[most];
    const double core_end = sorted_[sorted_.size() - 1 - most];
    near_begin_ = core_begin - outlier_distance * (core_end - core_begin);
    near_end_ = core_end + outlier_distance * (core_end - core_begin);
    // Trimming costs degrees of freedom, so past the least only outliers go.
    std::size_t cut = only_outliers ? 0 : most / 2;
    while (cut < most && !(is_near(sorted_[cut]) && is_near(sorted_[sorted_.size() - 1 - cut]))) {
      ++cut;
    }
    const auto body = std::span(sorted_).subspan(cut, sorted_.size() - 2 * cut);
    kept_ = static_cast<double>(body.size());
    lowest_ = body.front();
    highest_ = body.back();
    mean_ = tied() ? lowest_ : std::accumulate(body.begin(), body.end(), 0.0) / kept_;
  }

  [[nodiscard]] double mean() const { return mean_; }
  [[nodiscard]] double kept() const { return kept_; }
  [[nodiscard]] bool tied() const { return lowest_ == highest_; }

  // A value far from its own sample but at the level of the other is no outlier: it shows that
  // both samples visit both levels. Pulling it in would make a chance split between two modes look
  // like a certain change, so it keeps its full weight.
  [[nodiscard]] double squares_beside(const TrimmedSample& other) const {
    std::vector<double> pulled_in = sorted_;
    for (double& value : pulled_in) {
      const bool strays = !is_near(value) && other.is_near(value);
      value = strays ? value : std::clamp(value, lowest_, highest_);
    }
    const double deviation = standard_deviation(pulled_in);
    return deviation * deviation * static_cast<double>(pulled_in.size() - 1);
  }

  // Where the values themselves decide whether any is trimmed, pulling them in to the nearest kept
  // one would understate the variance. An outlier comes in only to where outliers begin.
  [[nodiscard]] double squares_within_fences() const {
    std::vector<double> pulled_in = sorted_;
    for (double& value : pulled_in) {
      value = std::clamp(value, near_begin_, near_end_);
    }
    return std::pow(standard_deviation(pulled_in), 2) * static_cast<double>(pulled_in.size() - 1);
  }

 private:
  [[nodiscard]] bool is_near(double value) const {
    return value >= near_begin_ && value <= near_end_;
  }

  std::vector<double> sorted_;
  double near_begin_ = 0;
  double near_end_ = 0;
  double kept_ = 0;
  double lowest_ = 0;
  double highest_ = 0;
  double mean_ = 0;
};

}  // namespace

Difference difference_of(std::span<const double> differences) {
  const TrimmedSample sample(differences, true);
  const double variance = sample.squares_within_fences() / (sample.kept() - 1);
  return {.estimate = sample.mean(),
          .standard_error = std::sqrt(variance / sample.kept()),
          .spread = std::sqrt(variance * static_cast<double>(differences.size()) / sample.kept()),
          .degrees_of_freedom = static_cast<std::size_t>(sample.kept()) - 1,
          .tied = sample.tied()};
}

Difference difference_of(std::span<const double> first, std::span<const double> second) {
  const TrimmedSample one(first);
  const TrimmedSample two(second);
  Difference difference{.estimate = two.mean() - one.mean(), .tied = one.tied() || two.tied()};
  const double degrees = one.kept() + two.kept() - 2;
  if (degrees == 0) {
    return difference;
  }
  const double squares_one = one.squares_beside(two);
  const double squares_two = two.squares_beside(one);

  // Unchanged code has one variance, which makes the pooled error right where false alarms are
  // concerned. Welch's error takes over where the smaller sample is the noisier.
  const double pooled = (squares_one + squares_two) / degrees;
  const auto own_error = [pooled](double squares, double kept) {
    return (kept > 1 ? squares / (kept - 1) : pooled) / kept;
  };
  difference.standard_error =
      std::sqrt(std::max(pooled / one.kept() + pooled / two.kept(),
                         own_error(squares_one, one.kept()) + own_error(squares_two, two.kept())));
  difference.spread =
      std::sqrt(pooled * static_cast<double>(first.size() + second.size()) / (degrees + 2));
  difference.degrees_of_freedom = static_cast<std::size_t>(degrees);
  return difference;
}

double trimmed_mean(std::span<const double> values) { return TrimmedSample(values).mean(); }

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) {
    return 0;
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) {
    squares += (value - mean) * (value - mean);
  }
  return std::sqrt(squares / (count - 1));
}

double t_quantile(double tail, std::size_t degrees_of_freedom) {
  thread_local std::map<std::pair<double, std::size_t>, double> known;
  const auto [entry, is_new] = known.try_emplace({tail, degrees_of_freedom});
  if (is_new) {
    const boost::math::students_t distribution(
        static_cast<double>(std::max<std::size_t>(degrees_of_freedom, 1)));
    entry->second = quantile(complement(distribution, std::clamp(tail, 1e-30, 0.5)));
  }
  return entry->second;
}

}  // namespace gpugate::judge
