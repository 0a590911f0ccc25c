#include <gmock/gmock.h>

#include "formats/results/results.hpp"
#include "formats/samples.hpp"

namespace gpugate::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;

TEST(NvBench, StatesBecomeRowsNamedByTheirAxes) {
  const Process process = parse_process(nvbench_sample, "x");
  ASSERT_EQ(process.rows.size(), 3);
  EXPECT_EQ(process.rows[0].name, "copy/T=unsigned int/N=2^20");
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(0.002));
  EXPECT_EQ(process.rows[1].status, RowStatus::skipped);
  EXPECT_EQ(process.rows[1].message, "Too narrow.");
  EXPECT_EQ(process.rows[2].status, RowStatus::error);
}

TEST(NvBench, TheMeasuredDeviceIsTheFingerprint) {
  EXPECT_EQ(parse_process(nvbench_sample, "x").fingerprint,
            (Fingerprint{.gpu = "NVIDIA L4",
                         .gpu_memory = "1024 MiB",
                         .ecc = "on",
                         .peak_bytes_per_second = 3e11}));
}

TEST(NvBench, TheOlderLayoutAndTwoGpusAreRead) {
  const Process process = parse_process(R"json({
    "devices": [{"id": 0, "name": "NVIDIA Tesla T4"}, {"id": 1, "name": "NVIDIA L4"}],
    "benchmarks": [{"name": "sum", "states": {
      "Device=0": {"device": 0, "summaries": {"Average GPU Time (Cold)": {"value": {"value": "3"}}}},
      "Device=1": {"device": 1, "summaries": {"Average GPU Time (Batch)": {"value": {"value": "2"}}}}
    }}]})json",
                                        "x");
  EXPECT_EQ(process.fingerprint.gpu, "Tesla T4 + NVIDIA L4");
  ASSERT_EQ(process.rows.size(), 2);
  EXPECT_EQ(process.rows[0].name, "sum/Device=0");
  EXPECT_THAT(process.rows[0].repetition_seconds, ElementsAre(3));
  EXPECT_THAT(process.rows[1].repetition_seconds, ElementsAre(2));
}

Row only_row(const std::string& summaries) {
  return parse_process(R"({"devices": [], "benchmarks": [{"name": "k", "states": [
    {"name": "T=F32 N=2^4", "axis_values": [
      {"name": "T", "type": "string", "value": "F32"}, {"name": "N", "type": "int64", "value": "16"}],
     "summaries": [{"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "0.003"}]})" +
                           summaries + "]}]}]}",
                       "x")
      .rows.at(0);
}

std::string summary(const std::string& tag, const std::string& value,
                    const std::string& type = "float64") {
  return R"(, {"tag": ")" + tag + R"(", "data": [{"name": "value", "type": ")" + type +
         R"(", "value": ")" + value + R"("}]})";
}

TEST(NvBench, TheStatedNoiseCountsWhereEnoughSamplesStandBehindIt) {
  const auto stated = [](const std::string& noise, const std::string& samples) {
    return only_row(summary("nv/cold/time/gpu/stdev/relative", noise) +
                    summary("nv/cold/sample_size", samples, "int64"))
        .stated_noise;
  };
  EXPECT_EQ(stated("0.02", "400"), 0.02);
  EXPECT_EQ(stated("0.02", "10"), 0.02);
  EXPECT_FALSE(stated("0.02", "9"));
  EXPECT_FALSE(stated("inf", "400"));
  EXPECT_FALSE(only_row("").stated_noise);
}

TEST(NvBench, CountsComeFromTheirRatesAndAxesBecomeTags) {
  const Row row = only_row(summary("nv/cold/bw/item_rate", "5333.333333333333") +
                           summary("nv/cold/bw/global/bytes_per_second", "64000"));
  EXPECT_EQ(row.items, 16);
  EXPECT_EQ(row.bytes, 192);
  EXPECT_THAT(row.tags, ElementsAre(Pair("N", "16"), Pair("T", "F32")));
}

TEST(NvBench, CountersAreTheNumbersThatAreNotAboutTiming) {
  const Row row = only_row(
      summary("peak_memory_usage", "4096", "int64") + summary("nv/gmem/reads/time/in", "8") +
      summary("nv/cold/walltime", "1") + summary("nv/batch/sample_size", "9") +
      summary("nv/cold/time/cpu/median", "1") + summary("version", "12", "string") +
      R"(, {"tag": "note"}, {"tag": "nv/json/bin", "data": [{"name": "size", "value": "3"}]})");
  EXPECT_THAT(row.counters,
              ElementsAre(Key("nv/gmem/reads/time/in"), Pair("peak_memory_usage", 4096)));
}

TEST(NvBench, TheUnsetDeviceOfACpuOnlyStateIsNoSecondCard) {
  const Process process = parse_process(R"({"devices": [{"id": 0, "name": "L4"}], "benchmarks": [
    {"name": "gpu", "devices": [0], "states": [{"name": "Device=0", "device": 0}]},
    {"name": "cpu", "devices": null, "states": [{"name": "", "device": 32767}]}]})",
                                        "x");
  EXPECT_EQ(process.rows.at(0).name, "gpu");
}

TEST(NvBench, ACutOrMisshapenFileIsRefused) {
  EXPECT_THAT(reading_refusal(nvbench_sample.substr(0, 200)), HasSubstr("truncated"));
  EXPECT_THAT(reading_refusal(R"({"devices": [], "benchmarks": [{"name": "a"}]})"),
              HasSubstr("x: not an NVBench result: /benchmarks/0 lacks the key \"states\""));
}

}  // namespace
}  // namespace gpugate::formats
