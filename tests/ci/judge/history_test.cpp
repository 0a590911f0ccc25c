#include <gmock/gmock.h>
#include <algorithm>
#include <functional>
#include <ranges>

#include "judge/history/changes.hpp"
#include "judge/simulated_machine.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

// `change_at` gives each commit's time over the first's, less one, and may alter the runner.
using Course = std::function<double(int commit, Runner&)>;

Series series_of(const Suite& suite, const Course& change_at, int commits = 45, int processes = 3,
                 unsigned seed = 1) {
  Runner runner{.random = Random(seed)};
  Series series{.machine = "card"};
  for (int commit = 0; commit < commits; ++commit) {
    const Suite at_commit = slowed(suite, change_at(commit, runner));
    series.commits.push_back(
        {std::to_string(commit), [side = runner.side(at_commit, processes)](Reasons& /*notes*/) {
           return side.processes;
         }});
  }
  return series;
}

void edit_from(Series& series, std::size_t first, const std::function<void(Process&)>& edit) {
  for (SeriesCommit& commit : series.commits | std::views::drop(first)) {
    std::vector<Process> processes = commit.processes(series.notes);
    std::ranges::for_each(processes, edit);
    commit.processes = [processes](Reasons& /*notes*/) { return processes; };
  }
}

Course step_at(int first, double change) {
  return [=](int commit, Runner&) { return commit >= first ? change : 0; };
}

std::vector<std::string> changes_in(const Series& series, const Policy& policy = {}) {
  std::vector<std::string> found;
  for (const LevelChange& change : detect_changes({series}, policy).changes) {
    found.push_back((change.kind == ChangeKind::step ? "step " : "drift ") + change.at);
  }
  return found;
}

using testing::ElementsAre;
using testing::IsEmpty;

const Suite quiet_kernel{{.noise = normal(0.0008)}};

TEST(Detect, PlacesAOnePercentStepAtAnyCommit) {
  for (int first = 1; first < 45; ++first) {
    EXPECT_THAT(changes_in(series_of(quiet_kernel, step_at(first, 0.01), 45, 3, first)),
                ElementsAre("step " + std::to_string(first)));
  }
}

TEST(Detect, GivesTheSizeOfAStepAndTheTrend) {
  const History history = detect_changes({series_of(quiet_kernel, step_at(20, -0.1))}, {});
  ASSERT_EQ(history.changes.size(), 1);
  EXPECT_NEAR(history.changes[0].change, -0.1, 0.001);
  EXPECT_LT(history.changes[0].low, -0.1);
  EXPECT_GT(history.changes[0].high, -0.1);
  EXPECT_EQ(history.trends.at(0).seconds.size(), 45);
}

TEST(Detect, FindsSeveralStepsAndARevert) {
  const Course course = [](int commit, Runner&) {
    return (commit >= 10 ? 0.02 : 0) + (commit == 20 ? 0.05 : 0) + (commit >= 30 ? 0.02 : 0);
  };
  EXPECT_THAT(changes_in(series_of(quiet_kernel, course)),
              ElementsAre("step 10", "step 20", "step 21", "step 30"));
}

TEST(Detect, WorksWithOneProcessACommitAndIgnoresAStrayOne) {
  const Course course = [](int commit, Runner&) {
    return (commit >= 25 ? 0.02 : 0) + (commit == 10 ? 0.5 : 0);
  };
  EXPECT_THAT(changes_in(series_of(quiet_kernel, course, 45, 1)), ElementsAre("step 25"));
}

TEST(Detect, WorksOnTheShortestHistories) {
  EXPECT_THAT(changes_in({}), IsEmpty());
  EXPECT_THAT(changes_in(series_of(quiet_kernel, step_at(0, 0), 1, 1)), IsEmpty());
  EXPECT_THAT(changes_in(series_of(quiet_kernel, step_at(1, 0.2), 2)), ElementsAre("step 1"));
  EXPECT_THAT(changes_in(series_of(quiet_kernel, step_at(3, 0.2), 6, 1)), ElementsAre("step 3"));
}

TEST(Detect, FindsDriftThatNoStepShows) {
  for (const double slope : {0.0004, 0.001, 0.003}) {
    const Course course = [slope](int commit, Runner&) { return slope * commit; };
    for (unsigned seed = 0; seed < 10; ++seed) {
      const History history = detect_changes({series_of(quiet_kernel, course, 45, 3, seed)}, {});
      ASSERT_EQ(history.changes.size(), 1) << slope << " with seed " << seed;
      EXPECT_EQ(history.changes[0].kind, ChangeKind::drift);
      EXPECT_NEAR(history.changes[0].change, 44 * slope, 10 * slope);
    }
  }
}

TEST(Detect, SaysWhereADriftStartsAndEnds) {
  const Course course = [](int commit, Runner&) { return 0.001 * std::clamp(commit - 40, 0, 30); };
  const History history = detect_changes({series_of(quiet_kernel, course, 120)}, {});
  ASSERT_EQ(history.changes.size(), 1);
  EXPECT_NEAR(std::stoi(history.changes[0].at), 41, 3);
  EXPECT_NEAR(std::stoi(history.changes[0].until), 70, 3);
}

TEST(Detect, StaysQuietOnUnchangedCode) {
  for (const Noise& noise :
       {normal(0), normal(0.01), heavy_tails(0.01), two_modes(0.002, 0.08, 0.4)}) {
    for (const int processes : {1, 3}) {
      const Suite suite = copies({.noise = noise}, 50);
      EXPECT_THAT(changes_in(series_of(suite, step_at(0, 0), 45, processes)), IsEmpty());
    }
  }
}

TEST(Detect, AllowsForTheHostsShifts) {
  const Suite copy{{.noise = normal(0.01), .host_bound = true}};
  EXPECT_THAT(changes_in(series_of(copy, step_at(20, 0.08))), IsEmpty());
  EXPECT_THAT(changes_in(series_of(copy, step_at(20, 1))), ElementsAre("step 20"));
}

TEST(Detect, TakesACpusShiftsFromItsOwnHistory) {
  const auto on_a_cpu = [](const Noise& noise, int rows, double change) {
    return series_of(copies({.noise = noise, .host_bound = {}}, rows), [=](int at, Runner& runner) {
      runner.fingerprint.gpu = "none";
      runner.has_control = false;
      return normal(0.001)(runner.random) + (at >= 12 ? change : 0);
    });
  };
  EXPECT_THAT(changes_in(on_a_cpu(normal(0.003), 1, 0.03)), ElementsAre("step 12"));
  for (const Noise& noise : {normal(0.003), heavy_tails(0.01), two_modes(0.002, 0.03, 0.4)}) {
    EXPECT_THAT(changes_in(on_a_cpu(noise, 50, 0)), IsEmpty());
  }
}

TEST(Detect, TellsAnotherCardFromAnotherKernel) {
  const auto on_changing_cards = [](double change) {
    return series_of(quiet_kernel, [change](int commit, Runner& runner) {
      runner.move_to_another_host(commit / 7 % 2 == 0 ? 1 : 1.012);
      return commit >= 24 ? change : 0;
    });
  };
  EXPECT_THAT(changes_in(on_changing_cards(0)), IsEmpty());
  EXPECT_THAT(changes_in(on_changing_cards(0.03)), ElementsAre("step 24"));
}

TEST(Detect, ComparesHostBoundRowsOnEachHostAndReportsAChangeOnce) {
  const Course course = [](int commit, Runner& runner) {
    runner.fingerprint.card_id = std::to_string(commit % 2);
    return (1 + 2 * (commit % 2)) * (commit >= 21 ? 2 : 1) - 1;
  };
  const Series series = series_of({{.noise = normal(0.01), .host_bound = true}}, course);
  EXPECT_THAT(changes_in(series), ElementsAre("step 21"));
  EXPECT_THAT(texts_of(detect_changes({series}, {}).notes), Contains(HasSubstr("one host")));
}

TEST(Detect, TakesNeitherTurnsNorBatchesForAStep) {
  for (const bool batches : {false, true}) {
    Series series = series_of(quiet_kernel, step_at(20, -0.15));
    edit_from(series, 20, [&](Process& process) {
      process.in_turns = !batches;
      process.rows[0].batch = batches ? 32 : 0;
    });
    EXPECT_THAT(changes_in(series), IsEmpty());
  }
}

TEST(Detect, TrustsItsOwnShiftsOnlyOnceItIsLongEnough) {
  const auto changes_among = [](int commits) {
    const Suite on_a_cpu{{.host_bound = {}, .repetitions = 5, .repetition_deviation = 0.003}};
    return changes_in(series_of(
        on_a_cpu,
        [](int at, Runner& runner) {
          runner.fingerprint.gpu = no_gpu;
          runner.has_control = false;
          return at >= 6 ? 0.025 : 0;
        },
        commits));
  };
  EXPECT_THAT(changes_among(12), IsEmpty());
  EXPECT_THAT(changes_among(24), ElementsAre("step 6"));
}

TEST(Detect, NotesANewDriverBesideAStep) {
  const Course course = [](int commit, Runner& runner) {
    runner.fingerprint.driver = commit >= 20 ? "2.0" : "1.0";
    return commit >= 20 ? 0.02 : 0;
  };
  EXPECT_EQ(
      render::text_of(detect_changes({series_of(quiet_kernel, course)}, {}).changes.at(0).note),
      "driver 1.0 became 2.0");
}

TEST(Detect, FollowsARenameAndTheThreshold) {
  Series series = series_of(quiet_kernel, step_at(20, 0.02));
  edit_from(series, 20, [](Process& process) { process.rows[0].name = "renamed"; });
  Policy policy{.renames = {{{"kernel"}, "renamed"}}};
  EXPECT_THAT(changes_in(series, policy), ElementsAre("step 20"));
  policy.threshold = 0.03;
  EXPECT_THAT(changes_in(series, policy), IsEmpty());
}

TEST(Detect, FindsOneStepAmongThousandsOfCommits) {
  EXPECT_THAT(changes_in(series_of(quiet_kernel, step_at(1234, 0.01), 3000)),
              ElementsAre("step 1234"));
}

}  // namespace
}  // namespace gpugate::judge
