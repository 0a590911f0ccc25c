#include "vector_add/serial.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <set>

#include "vector_add/pattern.hpp"

namespace vector_add {
namespace {

TEST(Serial, AddsEachPairAndStopsAtTheSize) {
  const std::vector a{1.5F, -2.0F, 1e30F, 7.0F};
  const std::vector b{0.25F, 2.0F, 1.0F, 7.0F};
  std::vector out(4, -1.0F);
  add_serial<float>({a.data(), b.data(), out.data(), 3});
  EXPECT_EQ(out, (std::vector{1.75F, 0.0F, 1e30F, -1.0F}));
}

TEST(Serial, WrapsIntegersAround) { EXPECT_EQ(sum<std::int32_t>(INT32_MAX, 1), INT32_MIN); }

TEST(Serial, KeepsDenormalsAndMakesNanOfOpposedInfinities) {
  using Limits = std::numeric_limits<float>;
  EXPECT_EQ(sum(Limits::denorm_min(), Limits::denorm_min()), 0x1p-148F);
  EXPECT_TRUE(std::isnan(sum(Limits::infinity(), -Limits::infinity())));
}

#ifdef VECTOR_ADD_HAS_HALF
TEST(Serial, RoundsHalvesToEven) {
  EXPECT_EQ(__half2float(sum(__float2half(2048), __float2half(1))), 2048);
  EXPECT_EQ(__half2float(sum(__float2half(2048), __float2half(3))), 2052);
}
#endif

TEST(Pattern, HoldsVariedSums) {
  const std::vector<float>& sums = pattern<float>().sum;
  EXPECT_GT(std::set(sums.begin(), sums.end()).size(), sums.size() * 99 / 100);
}

TEST(Pattern, NoticesOneWrongElementInThePartialLastPeriod) {
  std::vector<float> array(2 * Pattern<float>::period + 5);
  fill_repeating(std::as_writable_bytes(std::span(array)), pattern<float>().a);
  EXPECT_TRUE(repeats(std::as_bytes(std::span(array)), pattern<float>().a));
  array.back() += 1;
  EXPECT_FALSE(repeats(std::as_bytes(std::span(array)), pattern<float>().a));
}

}  // namespace
}  // namespace vector_add
