#include <gtest/gtest.h>
#include <nlohmann/json.hpp>
#include <vector>

#include "formats/stored/stored_runs.hpp"

namespace gpugate::formats {
namespace {

TEST(StoredRuns, KeepHowEachRowWasTimed) {
  const Process alone{.rows = {{.name = "short", .repetition_seconds = {2e-6}, .batch = 32}}};
  Process paired = alone;
  paired.in_turns = true;
  const nlohmann::json document{
      {"format", "gpugate-baseline"}, {"version", 1}, {"runs", runs_to_json({alone, paired})}};
  const std::vector<Process> read = read_stored_runs(document, "baseline", 1, "baseline.json");
  ASSERT_EQ(read.size(), 2);
  EXPECT_EQ(read[0].rows.at(0).batch, 32);
  EXPECT_FALSE(read[0].in_turns);
  EXPECT_TRUE(read[1].in_turns);
}

}  // namespace
}  // namespace gpugate::formats
