#include "detail/google_benchmark/registry.hpp"

#include <gmock/gmock.h>

#include "reported_rows.hpp"

namespace gpugate::harness {
namespace {

using testing::Contains;
using testing::ElementsAre;

void note_size(Bench& bench) {
  bench.counter("size_seen", static_cast<double>(bench.size()));
  bench.measure_cpu([] { keep(1); });
  bench.check(true);
}

template <typename First, typename Second = char>
void widths(Bench& bench) {
  bench.counter("widths", 10 * sizeof(First) + sizeof(Second));
  note_size(bench);
}

template <int... Numbers>
void tile(Bench& bench) {
  note_size(bench);
}

namespace ops {
void axpy(Bench& bench) { note_size(bench); }
}  // namespace ops

void sized(Bench& bench) { note_size(bench); }
void crossed(Bench& bench) { note_size(bench); }

GPUGATE_BENCHMARK(sized);
GPUGATE_BENCHMARK(sized, 1, std::size_t{2}, );
GPUGATE_BENCHMARK(sized, 3, 4U, 5L);
GPUGATE_BENCHMARK(ops::axpy, 8);
GPUGATE_BENCHMARK(tile<1, 1 << 2>, 8);
GPUGATE_BENCHMARK(widths<float>, 8);
GPUGATE_BENCHMARK(crossed, axis("size", {64}), axis("layout", {"nn", "nt"}));
GPUGATE_BENCHMARK_TEMPLATE(widths, types<float, double>("in", {"fp32", "fp64"}), axis("M", {7}),
                           types<char, short>("out", {"i8", "i16"}));

std::vector<std::string> names_under(const std::string& filter) {
  std::vector<std::string> names;
  for (const ReportedRow& row : reported_rows(filter)) {
    names.push_back(row.name);
  }
  return names;
}

TEST(Registration, TakesSizesInEachFormAndOneFunctionSeveralTimes) {
  EXPECT_THAT(names_under("^sized"),
              ElementsAre("sized", "sized/1", "sized/2", "sized/3", "sized/4", "sized/5"));
}

TEST(Registration, NamesQualifiedFunctionsAndTemplatesAsWritten) {
  EXPECT_THAT(names_under("^(ops|tile|widths<)"),
              ElementsAre("ops::axpy/8", "tile<1,1<<2>/8", "widths<float>/8"));
}

TEST(Registration, TheNameDoesNotDependOnSpacingOrParentheses) {
  EXPECT_EQ(function_name_in("f< unsigned int , g<a, b> >, 1"), "f<unsigned int,g<a,b>>");
  EXPECT_EQ(function_name_in("(f<a, b>), 1 << 4, 2"), "f<a,b>");
  EXPECT_EQ(function_name_in("f<(1 > 2), 3>, 4"), "f<(1>2),3>");
  EXPECT_EQ(function_name_in("&::ops::axpy"), "ops::axpy");
}

TEST(Registration, AxesShowInTheNameAndTheTagsAndOneNamedSizeIsTheSize) {
  const auto rows = reported_rows("^crossed");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[1].name, "crossed/size:64/layout:nt");
  EXPECT_EQ(rows[1].label, "layout=nt size=64");
  EXPECT_EQ(rows[1].counters.at("size_seen"), 64);
}

TEST(Registration, EachRowOfTypeAxesRunsItsOwnTypes) {
  std::vector<std::pair<std::string, double>> seen;
  for (const ReportedRow& row : reported_rows("^widths/")) {
    seen.emplace_back(row.name, row.counters.at("widths"));
  }
  using testing::Pair;
  EXPECT_THAT(
      seen,
      ElementsAre(Pair("widths/in:fp32/M:7/out:i8", 41), Pair("widths/in:fp32/M:7/out:i16", 42),
                  Pair("widths/in:fp64/M:7/out:i8", 81), Pair("widths/in:fp64/M:7/out:i16", 82)));
}

TEST(Registration, AtRunTimeTakesNothingOrSizesOrAxes) {
  add_benchmark("late", {}, note_size);
  add_benchmark("late", {0}, note_size);
  add_benchmark("late", {axis("M", {1}), axis("N", {2})}, note_size);
  EXPECT_THAT(names_under("^late"), ElementsAre("late", "late/0", "late/M:1/N:2"));
}

TEST(Registration, OfOnePointTwiceIsRefused) {
  add_benchmark("twice", {axis("M", {1})}, note_size);
  add_benchmark("twice", {axis("M", {1})}, note_size);
  EXPECT_THAT(refusals(), Contains("cannot register twice: the row twice/M:1 is registered twice"));
}

TEST(Registration, ThatIsRefusedLeavesARowWithNoTime) {
  add_benchmark("refused", {axis("threads", {1})}, note_size);
  const auto rows = reported_rows("^refused");
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].name, "refused");
  EXPECT_EQ(rows[0].seconds, 0);
}

}  // namespace
}  // namespace gpugate::harness
