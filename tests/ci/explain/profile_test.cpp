#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <sstream>

#include "formats/evidence/evidence.hpp"
#include "render/text/text.hpp"
#include "support/error.hpp"

namespace gpugate::explain {
namespace {

ProcessProfile profile_logged_as(const std::string& lines, int version = 1) {
  std::istringstream log(R"({"process":7,"program":"add","version":)" + std::to_string(version) +
                         "}\n" + lines);
  return formats::read_profile_log(log, "log");
}

TEST(ProfileLog, ThatIsCutShortIsReadAsFarAsItGoes) {
  const ProcessProfile process =
      profile_logged_as("{\"kind\":\"fill\",\"bytes\":8}\n{\"kind\":\"co");
  EXPECT_EQ(process.activities.size(), 1);
  EXPECT_THAT(process.gaps, testing::ElementsAre(testing::StartsWith("1 record was lost"),
                                                 testing::HasSubstr("did not exit normally")));
}

TEST(ProfileLog, LacksItsCountersOnlyWhereManagedMemoryShows) {
  const auto gaps_with = [](const std::string& line) {
    return profile_logged_as(R"({"kind":"managed_gap","name":"no"})"
                             "\n" +
                             line + "\n{\"kind\":\"end\"}\n")
        .gaps.size();
  };
  EXPECT_EQ(gaps_with(R"({"kind":"call","name":"cuMemAlloc"})"), 0);
  EXPECT_EQ(gaps_with(R"({"kind":"call","name":"cuMemAllocManaged"})"), 1);
  EXPECT_EQ(gaps_with(R"({"kind":"copy","source":"managed"})"), 1);
  EXPECT_EQ(gaps_with(R"({"kind":"fill","destination":"managed"})"), 1);
}

TEST(ProfileLog, OfANewerVersionIsRefused) { EXPECT_THROW(profile_logged_as("", 2), InputError); }

TEST(ProfileSummary, ListsTheLongestFirstWithItsAverageAndExtremes) {
  const std::string summary =
      render::profile_summary({{.activities = {{.kind = "kernel", .name = "a\x1b", .end_ns = 2000},
                                               {.kind = "kernel", .name = "b", .end_ns = 1000},
                                               {.kind = "kernel", .name = "b", .end_ns = 5000}}}});
  EXPECT_THAT(summary,
              testing::HasSubstr(
                  "Name\n 75.00%  6.000 µs       2  3.000 µs  1.000 µs  5.000 µs  b\n 25.00%"));
  EXPECT_THAT(summary, testing::Not(testing::HasSubstr("\x1b")));
}

TEST(ChromeTrace, PutsSpansThatOverlapInOneStreamOnRowsOfTheirOwn) {
  const auto trace = nlohmann::json::parse(render::chrome_trace(
      {{.activities = {{.kind = "kernel", .name = "\"\xff", .start_ns = 1000, .end_ns = 3000},
                       {.kind = "kernel", .start_ns = 2000, .end_ns = 4000},
                       {.kind = "kernel", .start_ns = 3000, .end_ns = 5000}}}}));
  std::vector<std::pair<int, double>> placed;
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") == "X") {
      placed.emplace_back(event.at("tid"), event.at("ts"));
    }
  }
  EXPECT_EQ(placed, (std::vector<std::pair<int, double>>{{1, 0}, {2, 1}, {1, 2}}));
}

}  // namespace
}  // namespace gpugate::explain
