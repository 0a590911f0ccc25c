#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <algorithm>
#include <cstddef>
#include <string>

#include "formats/evidence/ncu_log.hpp"

namespace gpugate::formats {
namespace {

using testing::ElementsAre;
using testing::Pair;

// Laid out as Nsight Compute 2025.3 logs it, less some hundred columns.
std::string ncu_log_with(const std::string& instructions) {
  return R"log(==WARNING== Note: Running with unmodified GPU clocks.
==PROF== Connected to process 7 (/bin/bench)
==PROF== Disconnected from process 7
"ID","Kernel Name","Block Size","dram__bytes.sum","smsp__inst_executed.sum"
"","","","byte","inst"
"0","_Z3addPf","(32, 8, 1)","n/a",")log" +
         instructions + R"log("
"1","plain_c","(1, 1, 1)","512","0"
)log";
}

TEST(NcuLog, ReadsEachLaunchUnderItsTracedNameWithoutWhatTheCardDidNotGive) {
  const NcuLog log = parse_ncu_log(ncu_log_with("9"));
  ASSERT_EQ(log.launches.size(), 2);
  EXPECT_EQ(log.launches[0].kernel, "add(float*)");
  EXPECT_THAT(log.launches[0].hardware.sums, ElementsAre(Pair(HardwareCounter::instructions, 9)));
  EXPECT_EQ(log.launches[1].hardware.sums.at(HardwareCounter::dram_bytes), 512);
  EXPECT_TRUE(log.errors.empty());
}

TEST(NcuLog, ReadsNumbersAsAnyLocaleGroupsThem) {
  for (const char* number :
       {"5123456789", "5,123,456,789", "5.123.456.789", "5,123,456,789.00", "5.123.456.789,00",
        "5123456789.000000", "5\u202f123\u202f456\u202f789"}) {
    EXPECT_THAT(parse_ncu_log(ncu_log_with(number)).launches.at(0).hardware.sums,
                ElementsAre(Pair(HardwareCounter::instructions, 5'123'456'789)))
        << number;
  }
}

TEST(NcuLog, TakesNoFigureFromALineThatIsCutShort) {
  const std::string whole = ncu_log_with("1,000");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    for (const auto& launch : parse_ncu_log(whole.substr(0, length)).launches) {
      for (const auto& [counter, sum] : launch.hardware.sums) {
        EXPECT_THAT(sum, testing::AnyOf(1000, 512, 0)) << length;
      }
    }
  }
}

TEST(NcuLog, KeepsItsErrors) {
  EXPECT_THAT(parse_ncu_log("==PROF== Connected\r\n==ERROR== ERR_NVGPUCTRPERM - no\r\n").errors,
              ElementsAre("ERR_NVGPUCTRPERM - no"));
}

TEST(NcuLog, AsksForEveryCounter) {
  EXPECT_EQ(std::ranges::count(ncu_metrics(), ',') + 1, names_of(HardwareCounter{}).size());
}

}  // namespace
}  // namespace gpugate::formats
