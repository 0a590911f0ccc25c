#include <gtest/gtest.h>
#include <cmath>
#include <vector>

#include "judge/statistics/difference.hpp"
#include "model/statistics.hpp"

namespace gpugate::judge {
namespace {

using Values = std::vector<double>;

TEST(Median, IsTheMiddleOfOddAndEvenCounts) {
  EXPECT_EQ(median(Values{7}), 7);
  EXPECT_EQ(median(Values{9, 1, 2}), 2);
  EXPECT_EQ(median(Values{9, 1, 2, 4}), 3);
}

TEST(TQuantile, AgreesWithTheClosedForms) {
  EXPECT_NEAR(t_quantile(0.25, 1), 1, 1e-9);
  const double tail = 1e-6;
  EXPECT_NEAR(t_quantile(tail, 2), (1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail)), 1e-6);
}

TEST(Difference, IsStudentsWhereNothingIsTrimmed) {
  const Difference difference = difference_of(Values{1, 2, 3}, Values{4, 5, 6});
  EXPECT_DOUBLE_EQ(difference.estimate, 3);
  EXPECT_DOUBLE_EQ(difference.standard_error, std::sqrt(2.0 / 3));
  EXPECT_EQ(difference.degrees_of_freedom, 4);
}

TEST(Difference, IgnoresAFifthOfOutliers) {
  const Difference difference = difference_of(Values{0, 1, 2, 3, 4, 5, 6, 7, 1e6, 1e9},
                                              Values{50, 51, 52, 53, 54, 55, 56, 57, 58, 59});
  EXPECT_DOUBLE_EQ(difference.estimate, 50);
  EXPECT_LT(difference.standard_error, 2);
}

TEST(Difference, DoesNotTrimAwayAModeThatBothSamplesVisit) {
  const Difference difference =
      difference_of(Values{0, 0, 0, 0, 0, 0, 0, 0, 1, 1}, Values{0, 0, 1, 1, 1, 1, 1, 1, 1, 1});
  EXPECT_GT(difference.standard_error, difference.estimate / 4);
}

}  // namespace
}  // namespace gpugate::judge
