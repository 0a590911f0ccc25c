#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "formats/results/google_benchmark.hpp"
#include "formats/results/row_names.hpp"
#include "formats/samples.hpp"

namespace gpugate::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> rows_named_in(const Process& process) {
  std::vector<std::string> names;
  for (const Row& row : process.rows) {
    names.push_back(row.name);
  }
  return names;
}

std::string result_with(std::string_view rows) {
  return fmt::format(R"({{"context": {{}}, "benchmarks": [{}]}})", rows);
}

TEST(RowNames, KeepOnlyThePartsThatTellBenchmarksApart) {
  const auto names = row_names_of(
      {"a/iterations:1/repeats:3", "a/iterations:10/repeats:3", "b/iterations:1", "c", "c"});
  EXPECT_THAT(names, ElementsAre("a/iterations:1", "a/iterations:10", "b", "c#1", "c#2"));
}

TEST(RowNames, OfTheFirstReleaseBecomeRenames) {
  const auto renames =
      renames_from_old_spellings({"a", "j/Key/Type=x", "kept", "gone"}, {{"a/iterations:1", 1},
                                                                         {"a/iterations:10", 3},
                                                                         {"a/iterations:5", 2},
                                                                         {"j/Key Type=x", 1},
                                                                         {"kept", 1},
                                                                         {"kept#2", 1}});
  EXPECT_EQ(name_after_renames("a", renames), "a/iterations:5");
  EXPECT_EQ(name_after_renames("j/Key/Type=x", renames), "j/Key Type=x");
  EXPECT_EQ(renames.size(), 2);
}

TEST(RowNames, TellBenchmarksOfOneNameFromRepetitions) {
  const Process process = parse_process(result_with(R"(
      {"name": "k", "family_index": 0, "real_time": 1}, {"name": "k", "family_index": 0, "real_time": 1},
      {"name": "k", "family_index": 1, "real_time": 2})"),
                                        "x");
  EXPECT_THAT(rows_named_in(process), ElementsAre("k#1", "k#2"));
  EXPECT_EQ(process.rows[0].repetition_seconds.size(), 2);
}

TEST(RowNames, GainTheirProgramWhereSeveralHaveThem) {
  std::vector<Process> processes{{.program = "a", .rows = {{.name = "base"}, {.name = "own"}}},
                                 {.program = "b", .rows = {{.name = "base"}}}};
  separate_programs(processes);
  EXPECT_THAT(rows_named_in(processes[0]), ElementsAre("a:base", "own"));
  EXPECT_THAT(rows_named_in(processes[1]), ElementsAre("b:base"));
}

TEST(RowNames, MayEndLikeAnAggregate) {
  const Process process = parse_process(
      "name,iterations,real_time\n"
      "sum,90,1\nsum_mean,80,2\nsum_median,70,3\nsum_stddev,60,4\nsignal_RMS,50,5\n"
      "k,9,6\nk,9,6\nk_mean,2,6\nk_stddev,2,0\nk_tiled,40,7\n",
      "x");
  EXPECT_THAT(rows_named_in(process), ElementsAre("sum", "sum_mean", "sum_median", "sum_stddev",
                                                  "signal_RMS", "k", "k_tiled"));
}

TEST(Counters, NamedLikeTheLibrarysFieldsChangeNothing) {
  const std::string text = result_with(R"({"name": "k/threads:2", "threads": 2, "real_time": 3,
      "time_unit": "s", "threads": 256, "real_time": 9, "name": 1, "skipped": 4})");
  for (const Process& process :
       {parse_process(text, "x"), process_of_document(parse_document(text, "x"), "x")}) {
    EXPECT_THAT(process.rows.at(0).repetition_seconds, ElementsAre(6));
  }
  const Process csv = parse_process(
      "name,iterations,real_time,time_unit,threads,real_time,skipped\nk/threads:2,9,3,s,256,9,1\n",
      "x");
  EXPECT_THAT(csv.rows.at(0).repetition_seconds, ElementsAre(3));
}

TEST(NvBenchNames, FollowTheAxesAndKeepRoundedValuesApart) {
  const auto state = [](std::string_view ratio) {
    return fmt::format(R"({{"name": "Device=0 Key Type=a b Ratio=0.5", "axis_values": [
        {{"name": "Key Type", "type": "string", "value": "a b"}},
        {{"name": "Ratio", "type": "float64", "value": "{}"}}]}})",
                       ratio);
  };
  const Process process = parse_process(
      fmt::format(R"({{"devices": [], "benchmarks": [{{"name": "j", "states": [{}, {}]}}]}})",
                  state("0.500001"), state("0.500002")),
      "x");
  EXPECT_THAT(rows_named_in(process),
              ElementsAre("j/Key Type=a b/Ratio=0.500001", "j/Key Type=a b/Ratio=0.500002"));
}

TEST(NvBenchCsv, IsRefusedWithTheFlagToUse) {
  EXPECT_THAT(reading_refusal("Benchmark,Device,Device Name,Skipped\nk,0,L4,No\n"),
              HasSubstr("--json FILE"));
}

}  // namespace
}  // namespace gpugate::formats
