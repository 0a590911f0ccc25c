#include <fmt/format.h>
#include <gmock/gmock.h>
#include <tuple>

#include "formats/json/json.hpp"
#include "formats/results/google_benchmark.hpp"
#include "formats/results/results.hpp"
#include "formats/results/row_names.hpp"
#include "formats/samples.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace gpugate::formats {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

Process with_rows(std::string_view rows, std::string_view context = "") {
  return parse_process(fmt::format(R"({{"context": {{{}}}, "benchmarks": [{}]}})", context, rows),
                       "x");
}

std::vector<std::string> names_in(const Process& process) {
  std::vector<std::string> names;
  for (const Row& row : process.rows) {
    names.push_back(row.name);
  }
  return names;
}

TEST(GoogleBenchmarkJson, RepetitionsJoinAcrossUnitsAndAggregatesDrop) {
  const Process process = parse_process(json_sample, "x");
  ASSERT_THAT(names_in(process), ElementsAre("a/8", "b"));
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(2e-6, 4e-6));
  EXPECT_EQ(process.rows[1].status, RowStatus::error);
  EXPECT_EQ(process.rows[1].message, "wrong \"sum\"");
  EXPECT_EQ(process.fingerprint.host_id, stable_hash_text("rig"));
  EXPECT_EQ(format_timestamp(process.started.value()), "2026-05-04T08:00:00Z");
}

TEST(GoogleBenchmarkJson, NamesLoseOnlyThePartsThatSayHowTheyRan) {
  EXPECT_EQ(row_name_of("k/4/min_time:0.010/min_warmup_time:1/iterations:8/repeats:9/manual_time"),
            "k/4/manual_time");
  EXPECT_EQ(row_name_of("repeats:3/iterations:many/threads:2/"),
            "repeats:3/iterations:many/threads:2/");
}

TEST(GoogleBenchmarkJson, AggregatesAloneGiveTheMedianOrElseTheMean) {
  const Process process = with_rows(R"(
      {"name": "a_mean", "real_time": 1}, {"name": "a_median", "real_time": 2},
      {"name": "b_mean", "real_time": 3}, {"name": "b_stddev", "real_time": 4},
      {"name": "c_stddev", "real_time": 5})");
  ASSERT_THAT(names_in(process), ElementsAre("a", "b"));
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(2e-9));
  EXPECT_THAT(process.rows[1].repetition_seconds, ElementsAre(3e-9));
}

TEST(GoogleBenchmarkJson, ABenchmarkMayBeNamedLikeAnAggregate) {
  EXPECT_THAT(names_in(with_rows(R"({"name": "sum", "real_time": 1},
                                    {"name": "rolling_mean", "real_time": 2})")),
              ElementsAre("sum", "rolling_mean"));
  EXPECT_THAT(names_in(with_rows(R"({"name": "a_mean", "run_type": "iteration", "real_time": 1})")),
              ElementsAre("a_mean"));
}

TEST(GoogleBenchmarkJson, OneFailedRepetitionMakesTheRowAnError) {
  const Process process = with_rows(R"(
      {"name": "a", "real_time": 1}, {"name": "a", "skipped": true},
      {"name": "a", "error_occurred": true, "error_message": "bad"}, {"name": "a", "real_time": 1})");
  EXPECT_EQ(process.rows.at(0).status, RowStatus::error);
  EXPECT_EQ(process.rows.at(0).message, "bad");
  EXPECT_THAT(process.rows.at(0).repetition_seconds, IsEmpty());
}

TEST(GoogleBenchmarkJson, RowsWithoutAUsableTimeSayWhy) {
  const std::vector<std::pair<std::string, RowStatus>> cases{
      {R"("real_time": NaN)", RowStatus::error},
      {R"("real_time": -1)", RowStatus::error},
      {R"("real_time": "soon")", RowStatus::error},
      {R"("real_time": 0)", RowStatus::skipped},
      {R"("skipped": true, "skip_message": "not today")", RowStatus::skipped},
      {R"("error_occurred": true, "error_message": "skipped: no card")", RowStatus::skipped},
      {R"("skipped": true, "skip_message": "skipped: switched off by X")",
       RowStatus::switched_off}};
  for (const auto& [fields, status] : cases) {
    const Row row = with_rows(R"({"name": "a", )" + fields + "}").rows.at(0);
    EXPECT_EQ(row.status, status) << fields;
    EXPECT_NE(row.message, "") << fields;
  }
}

TEST(GoogleBenchmarkJson, ThreadedRowsReadAlikeBeforeAndAfterRelease19) {
  const auto seconds = [](int time, std::string_view context) {
    const auto row =
        fmt::format(R"({{"name": "a/threads:4", "threads": 4, "real_time": {}}})", time);
    return with_rows(row, context).rows.at(0).repetition_seconds.at(0);
  };
  EXPECT_THAT(seconds(25, ""), DoubleEq(1e-7));
  EXPECT_THAT(seconds(25, R"("library_version": "v1.8.5")"), DoubleEq(1e-7));
  EXPECT_THAT(seconds(100, R"("library_version": "v1.9.1")"), DoubleEq(1e-7));
}

TEST(GoogleBenchmarkJson, TheHarnessConventionsAreRead) {
  const Process process = with_rows(
      R"({"name": "gpugate/control/1/manual_time", "real_time": 7},
         {"name": "k", "real_time": 1, "host_bound": 0.0, "bytes": 64, "samples": 4,
          "throttled_samples": 1, "other_processes": 2, "label": "mode=pinned size=16"},
         {"name": "k", "real_time": 1, "samples": 4, "other_processes": 1},
         {"name": "plain", "real_time": 1, "label": "x=1 and more"})",
      R"("gpugate_harness": "1", "gpu": "L4", "host_name": "random", "machine": "rig",
         "optimized": "false", "peak_bytes_per_second": "3e11")");
  ASSERT_THAT(names_in(process), ElementsAre("k", "plain"));
  EXPECT_EQ(process.control_seconds, 7e-9);
  EXPECT_EQ(process.fingerprint, (Fingerprint{.gpu = "L4",
                                              .host_id = stable_hash_text("rig"),
                                              .optimized = false,
                                              .peak_bytes_per_second = 3e11}));
  const Row& row = process.rows[0];
  EXPECT_EQ(row.host_bound, false);
  EXPECT_EQ(row.bytes, 64);
  EXPECT_EQ(std::tuple(row.samples, row.throttled_samples, row.other_processes),
            std::tuple(8, 1, 2));
  EXPECT_THAT(row.tags, ElementsAre(Pair("mode", "pinned"), Pair("size", "16")));
  EXPECT_THAT(process.rows[1].tags, IsEmpty());
  EXPECT_THAT(refusal_of([] { with_rows("", R"("gpugate_harness": "2")"); }),
              HasSubstr("newer gpugate"));
}

TEST(GoogleBenchmarkJson, LogLinesAroundTheDocumentAreIgnored) {
  const std::string log = "[info] {start \"it\n{\"level\": \"info\"}\n{\"cut\": \"off\n";
  EXPECT_THAT(names_in(parse_process(log + std::string{json_sample} + "\n}\n" + log, "x")),
              ElementsAre("a/8", "b"));
}

TEST(GoogleBenchmarkJson, TheUnescapedPathsOfOldReleasesAreRead) {
  EXPECT_EQ(with_rows(R"({"name": "a", "real_time": 1})", R"("executable": "C:\users\x.exe")")
                .rows.size(),
            1);
}

TEST(GoogleBenchmarkJson, NoBenchmarksIsAnEmptyRun) { EXPECT_THAT(with_rows("").rows, IsEmpty()); }

TEST(GoogleBenchmarkJson, EveryCutIsRefusedAsTruncated) {
  for (std::size_t size = 1; size < json_sample.size(); ++size) {
    EXPECT_THAT(reading_refusal(json_sample.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST(GoogleBenchmarkJson, EscapesAreUndone) {
  EXPECT_THAT(
      names_in(with_rows(
          R"({"name": "\u00e9\ud83d\ude00\\", "real_time": 1, "x": [1e-999, NaN, true, {}]})")),
      ElementsAre("é😀\\"));
}

TEST(GoogleBenchmarkJson, AMalformedDocumentIsRefusedWithItsLine) {
  for (const std::string inside : {"1,", ",1", "1 2", "1x", "+1", "1e999", "tru", "{1: 2}", "{]",
                                   R"({"a" 1})", R"({"a":})", R"({"a":1,})", R"("\ud83d")"}) {
    EXPECT_THAT(reading_refusal("{\"benchmarks\": [], \"x\": [\n" + inside + "]}"),
                testing::StartsWith("x:2: not valid JSON"))
        << inside;
  }
}

TEST(GoogleBenchmarkJson, ATreeReadsAsItsTextDoes) {
  const Process from_text = parse_process(json_sample, "x");
  const Process from_tree = process_of_document(parse_json(json_sample, "x"), "x");
  EXPECT_EQ(names_in(from_tree), names_in(from_text));
  EXPECT_EQ(from_tree.rows.at(0).repetition_seconds, from_text.rows.at(0).repetition_seconds);
  EXPECT_EQ(from_tree.rows.at(1).message, from_text.rows.at(1).message);
  EXPECT_EQ(from_tree.fingerprint, from_text.fingerprint);
}

TEST(GoogleBenchmarkJson, ForeignFilesAreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "x: the file is empty"},
      {"<html>", "x: not a benchmark result"},
      {R"({"results": []})", "x: not a benchmark result"},
      {"Benchmark  Time  CPU  Iterations\n", "--benchmark_out"},
      {R"({"benchmarks": [{"name": "a", "stats": {"real_time": 1}}]})", "has no real_time"},
      {R"({"benchmarks": [{"real_time": 1}]})", "has no name"},
      {R"({"benchmarks": {}})", "not a list of objects"},
      {R"({"benchmarks": [1]})", "not a list of objects"},
      {R"({"benchmarks": null})", "not a list of objects"},
      {R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "d"}]})", "time unit \"d\""},
      {R"({"verdict": "pass", "benchmarks": []})", "a verdict"},
      {std::string{json_sample} + std::string{json_sample}, "more than one result"},
      {R"({"benchmarks": )" + std::string(100, '['), "nesting limit"},
      {std::string(100, '['), "nesting limit"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(reading_refusal(text), HasSubstr(cause));
  }
}

TEST(GoogleBenchmarkCsv, RowsAndTheLinesAboveThemAreRead) {
  const Process process = parse_process(std::string{csv_sample} + "done, 3 run\n", "x");
  ASSERT_THAT(names_in(process), ElementsAre("a<int, 2>", "b", "c"));
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(2.5e-6, 3.5e-6));
  EXPECT_EQ(process.rows[0].bytes, 4096);
  EXPECT_EQ(process.rows[1].status, RowStatus::error);
  EXPECT_EQ(process.rows[1].message, "wrong \"sum\",\ntwice");
  EXPECT_EQ(process.rows[2].status, RowStatus::skipped);
  EXPECT_EQ(process.fingerprint.gpu, "NVIDIA L4");
  EXPECT_TRUE(process.started);
}

TEST(GoogleBenchmarkCsv, AFileSavedByASpreadsheetIsRead) {
  const Process process =
      parse_process("name;iterations;real_time;time_unit\r\na;10;2,5;ms\r\n;;;\r\n", "x");
  ASSERT_THAT(names_in(process), ElementsAre("a"));
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(2.5e-3));
}

TEST(GoogleBenchmarkCsv, DamageIsNamedWithItsLine) {
  const std::string header = "name,iterations,real_time,cpu_time,time_unit\n";
  EXPECT_THAT(reading_refusal(header + "\"a\",10,2"), HasSubstr("x:2: truncated"));
  EXPECT_THAT(reading_refusal(header + "\"a"), HasSubstr("x:2: truncated"));
  EXPECT_THAT(reading_refusal(header + "a,1,fast,1,ns\n"),
              HasSubstr("x:2: the real_time \"fast\""));
  EXPECT_THAT(reading_refusal(header.substr(0, 30)), HasSubstr("truncated"));
  EXPECT_THAT(reading_refusal(csv_sample.substr(0, csv_sample.find(",4096"))),
              HasSubstr("x:5: truncated"));
  EXPECT_THAT(reading_refusal(header + header), HasSubstr("x:2: a second header"));
}

}  // namespace
}  // namespace gpugate::formats
