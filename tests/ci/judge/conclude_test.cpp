#include <gtest/gtest.h>

#include "judge/judge.hpp"

namespace gpugate::judge {
namespace {

TEST(Conclusion, ProposesAWiderLimitOnlyForARowThatDoesNotReadSlower) {
  const auto noisy_row = [](double change) {
    return RowVerdict{.reason = why::too_noisy(0.4, 0.1, 3), .change = change, .threshold = 0.005};
  };
  Verdict verdict{.benchmarks = {noisy_row(1), noisy_row(0), noisy_row(1)}};
  verdict.benchmarks[2].reason = why::beyond_accepted(verdict.benchmarks[2].reason, 0.1, "");
  conclude(verdict);
  EXPECT_EQ(verdict.benchmarks[0].reason, why::too_noisy(0.4, 0.1, 0));
  EXPECT_EQ(verdict.benchmarks[1].reason, why::too_noisy(0.4, 0.1, 3));
  EXPECT_EQ(verdict.benchmarks[2].reason,
            why::beyond_accepted(verdict.benchmarks[0].reason, 0.1, ""));
}

}  // namespace
}  // namespace gpugate::judge
