#include <gmock/gmock.h>
#include <limits>
#include <nlohmann/json.hpp>

#include "formats/stored/verdict_json.hpp"
#include "render/files/documents.hpp"
#include "render/sample_verdict.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace gpugate::render {
namespace {

template <typename Read>
auto read_back(const std::string& json, Read read) {
  const TemporaryFolder folder;
  write_file(folder.path() / "some.json", json);
  return read(folder.path() / "some.json");
}

TEST(VerdictJson, ReadsBackAllThatWasWritten) {
  Verdict verdict = verdict_made_of("a \"µ\"\n", 10);
  verdict.interleaved = verdict.no_gpu_checked = true;
  verdict.false_alarm_budget = 0.001;
  verdict.shard = Shard{2, 3};
  verdict.machines[0].control_change = 0.012;
  RowVerdict& row = verdict.benchmarks[0];
  row.blind_limit = 0.1;
  row.allowance = 0.2;
  row.base_process_seconds = {1.0 / 3, 1e-9};
  row.head_process_seconds = {2};
  row.host_bound = false;
  row.bytes = 1e10;
  row.tags = {{"mode", "pinned"}};
  row.timeline = {{"kernel", "add", 7, 1e-6, 2e-6}};
  const Verdict read = read_back(verdict_json(verdict), formats::read_verdict);
  EXPECT_EQ(verdict_json(read), verdict_json(verdict));
  EXPECT_EQ(read.benchmarks[0].base_process_seconds, row.base_process_seconds);
  EXPECT_EQ(read.benchmarks[0].timeline.at(0).stream, 7);
  EXPECT_EQ(read.machines[0].head, verdict.machines[0].head);
}

TEST(VerdictJson, WritesUnknownFiguresAsNullAndBadBytesAsReplacements) {
  const Verdict verdict{
      .benchmarks = {{.name = "a\xff", .high = std::numeric_limits<double>::infinity()}}};
  EXPECT_THAT(verdict_json(verdict), testing::AllOf(testing::HasSubstr(R"("change": null)"),
                                                    testing::HasSubstr(R"("high": null)")));
  EXPECT_EQ(read_back(verdict_json(verdict), formats::read_verdict).benchmarks.at(0).name,
            "a\uFFFD");
}

TEST(VerdictJson, NamesTheFileAndTheFieldThatIsWrong) {
  const std::string start = R"({"version": 1, "verdict": "pass", "benchmarks": )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[]", "this is no verdict"},
      {R"({"version": 2, "verdict": "pass", "benchmarks": []})", "version"},
      {start + "7}", "/benchmarks is not of the expected type"},
      {start + "[7]}", "/benchmarks/0 is not of the expected type"},
      {start + R"([{"verdict": "same"}]})", "/benchmarks/0 lacks the key \"name\""},
      {start + R"([{"name": "a", "verdict": "ok"}]})", R"("ok" must be one of error,)"},
      {start + R"([{"name": "a", "verdict": "same", "low": "1"}]})",
       "/benchmarks/0/low is not of the type number"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { read_back(each.first, formats::read_verdict); },
                testing::ThrowsMessage<InputError>(testing::AllOf(
                    testing::HasSubstr("some.json"), testing::HasSubstr(each.second))));
  }
}

TEST(VerdictJson, KeepsReasonsAsDataUnlessTheirSentenceWasEdited) {
  const Verdict verdict{
      .notes = {plain("to record a baseline", "", "a b")},
      .benchmarks = {{.name = "a", .reason = why::confirmed(why::slower_by(0.01))}}};
  nlohmann::json document = nlohmann::json::parse(verdict_json(verdict));
  EXPECT_EQ(document["benchmarks"][0]["reason"],
            "slower by at least 1%; confirmed on fresh processes");
  document["notes"].push_back("added by a script");
  const Verdict read = read_back(document.dump(), formats::read_verdict);
  EXPECT_EQ(read.benchmarks.at(0).reason, verdict.benchmarks[0].reason);
  EXPECT_EQ(read.notes, (Reasons{verdict.notes[0], plain("added by a script")}));
}

TEST(VerdictJson, GivesTheReadingOrderAndTheGroups) {
  const nlohmann::json document = nlohmann::json::parse(verdict_json(sample_verdict()));
  EXPECT_EQ(document["order"].dump(), "[2,0,1]");
  EXPECT_EQ(document["findings"].dump(), "[2]");
  EXPECT_EQ(document["groups"].dump(), R"([{"reason":"no room","rows":[1],"verdict":"skipped"}])");
}

TEST(HistoryJson, ReadsBackAllThatWasWritten) {
  const History history{.changes = {{"a", "card", ChangeKind::drift, "c1", "c2", 0.02, 0.01, 0.03,
                                     plain("new driver")}},
                        .trends = {{"a", "card", {"c1", "c2"}, {1e-3, 1.02e-3}}},
                        .notes = {plain("a note")}};
  const std::string json = history_json(history);
  EXPECT_THAT(json, testing::AllOf(testing::HasSubstr(R"("at": "c1")"),
                                   testing::HasSubstr(R"("until": "c2")"),
                                   testing::HasSubstr(R"("change": 0.02)")));
  EXPECT_EQ(history_json(read_back(json, formats::read_history_json)), json);
}

}  // namespace
}  // namespace gpugate::render
