#include <gmock/gmock.h>
#include <chrono>
#include <thread>

#include "formats/stored/history_store.hpp"
#include "refusal.hpp"
#include "support/files.hpp"

namespace gpugate::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HistoryStore : public testing::Test {
 protected:
  void record(const std::string& id, int second, int depth = 0, const std::string& parent = "",
              double seconds = 1, const std::string& gpu = "L4") const {
    const Process process{.fingerprint = {.gpu = gpu},
                          .rows = {{.name = "a", .repetition_seconds = {seconds}}}};
    add_to_history(folder.path(),
                   {id, std::chrono::sys_seconds{std::chrono::seconds{second}}, depth, parent},
                   {.processes = {process}});
  }

  void add_result(const std::string& file) const {
    write_file(folder.path() / file, R"({"benchmarks": [{"name": "a", "real_time": 1}]})");
  }

  [[nodiscard]] std::vector<std::string> commits() const {
    std::vector<std::string> labels;
    const std::vector<Series> series = read_history(folder.path());
    for (const SeriesCommit& commit : series.at(0).commits) {
      labels.push_back(commit.label);
    }
    return labels;
  }

  TemporaryFolder folder;
};

TEST_F(HistoryStore, VersionOneOpensWhole) {
  const std::vector<Series> series = read_history(GPUGATE_TESTS_DIR "/fixtures/history_v1");
  ASSERT_EQ(series.size(), 1);
  EXPECT_EQ(series[0].machine, "nvidia-l4-72w");
  Reasons notes;
  const Side commit{.label = series[0].commits.at(0).label,
                    .processes = series[0].commits.at(0).processes(notes)};
  EXPECT_EQ(commit.label, "1111111111111111111111111111111111111111");
  ASSERT_EQ(commit.processes.size(), 2);
  EXPECT_EQ(commit.processes[1].fingerprint.driver, "580.65");
  EXPECT_EQ(commit.processes[1].control_seconds, 0.0021);
  EXPECT_THAT(commit.processes[1].rows.at(0).repetition_seconds, ElementsAre(1.6e-5));
  EXPECT_EQ(commit.processes[1].rows.at(1).status, RowStatus::error);
}

TEST_F(HistoryStore, DepthOrdersCommitsWhateverTheirClocksSay) {
  record("a", 10, 30);
  record("b", 30, 10);
  record("c", 20, 20);
  EXPECT_THAT(commits(), ElementsAre("b", "c", "a"));
}

TEST_F(HistoryStore, WithoutDepthCommitTimeOrdersThemAndParentsComeFirst) {
  record("a", 20, 0, "b");
  record("b", 20, 0, "c");
  record("c", 25, 0, "unrecorded");
  record("d", 10, 7);
  EXPECT_THAT(commits(), ElementsAre("d", "c", "b", "a"));
}

TEST_F(HistoryStore, AForcePushWithinASecondKeepsTheCommitThatWasRecordedLast) {
  for (const auto& [dropped, live] : {std::pair("b", "c"), {"c", "b"}}) {
    std::filesystem::remove_all(folder.path() / "l4");
    record("a", 20, 1);
    record(dropped, 20, 2, "a");
    for (const auto& file : list_folder(folder.path() / "l4")) {
      last_write_time(file, last_write_time(file) - std::chrono::seconds{1});
    }
    record(live, 20, 2, "a");
    EXPECT_THAT(commits(), ElementsAre("a", live));
  }
}

TEST_F(HistoryStore, WritersSideBySideLoseNothingAndOneCommitIsJoined) {
  {
    std::vector<std::jthread> writers;
    for (int writer = 1; writer <= 8; ++writer) {
      writers.emplace_back([this, writer] { record("a", 1, 1, "", writer); });
    }
  }
  Reasons notes;
  EXPECT_EQ(read_history(folder.path()).at(0).commits.at(0).processes(notes).size(), 8);
}

TEST_F(HistoryStore, EachMachineClassIsASeries) {
  record("a", 1, 1, "", 1, "L4");
  record("a", 1, 1, "", 1, "T4");
  EXPECT_EQ(read_history(folder.path()).size(), 2);
  EXPECT_EQ(read_history(folder.path() / "t4").at(0).machine, "t4");
}

TEST_F(HistoryStore, PlainSubfoldersAreCommitsInNameOrder) {
  for (const char* file : {"c10/0.json", "c9/0.json", "c9/1.json", ".git/x.json", "c8/build.log"}) {
    add_result(file);
  }
  EXPECT_THAT(commits(), ElementsAre("c9", "c10"));
  Reasons notes;
  EXPECT_EQ(read_history(folder.path()).at(0).commits.at(0).processes(notes).size(), 2);
}

TEST_F(HistoryStore, AnEmptyOrMixedStoreIsRefusedAndANewerEntryIsNoted) {
  const auto refusal = [&] { return refusal_of([&] { read_history(folder.path()); }); };
  EXPECT_THAT(refusal(), HasSubstr("holds no history"));
  record("a", 1);
  add_result("c1/0.json");
  EXPECT_THAT(refusal(), HasSubstr("holds both"));
  write_file(folder.path() / "l4/x.history.json", R"({"format": "gpugate-history", "version": 2})");
  std::filesystem::remove_all(folder.path() / "c1");
  EXPECT_THAT(std::get<std::string>(read_history(folder.path()).at(0).notes.at(0).values.at(0)),
              HasSubstr("newer gpugate"));
}

}  // namespace
}  // namespace gpugate::formats
