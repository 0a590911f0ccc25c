#include "judge/rebuilt.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "judge/rows/disturbance.hpp"
#include "model/statistics.hpp"
#include "support/quantities.hpp"

namespace gpugate::judge {
namespace {

// By the baseline's names.
std::set<std::string> rows_recorded_at(const Side& baseline, const std::string& commit) {
  std::set<std::string> names;
  for (const Process& process : baseline.processes) {
    for (const Row& row : process.rows) {
      if (process.fingerprint.commit == commit) {
        names.insert(row.name);
      }
    }
  }
  return names;
}

// What is left of the head's change from the stored numbers, once the code's change is taken out.
// It counts where the comparison with the commit would have caught it.
std::optional<Reason> machine_move(const Experiment& experiment, const Assessment& assessment) {
  Side alike;  // timed as the baseline was
  std::ranges::copy_if(experiment.head.processes, std::back_inserter(alike.processes),
                       [&](const Process& one) {
                         return one.in_turns == experiment.base.processes.back().in_turns;
                       });
  const auto then = typical_seconds(experiment.base);
  const auto now = typical_seconds(alike);
  std::vector<std::pair<double, std::string>> moves;
  for (const RowJudgement& one : assessment.rows) {
    if (one.by_commit && then.contains(one.base_name) && now.contains(one.row.name)) {
      const double change =
          now.at(one.row.name) / then.at(one.base_name) / (1 + *one.row.change) - 1;
      if (std::abs(change) > one.row.detectable) {
        moves.emplace_back(change, one.row.name);
      }
    }
  }
  if (moves.empty()) {
    return std::nullopt;
  }
  const auto [change, name] = std::ranges::max(
      moves, {}, [](const auto& move) { return std::abs(std::log1p(move.first)); });
  return plain(
      fmt::format("the machine moved: the baseline's own commit now differs from its stored "
                  "numbers in {}, {} most of all, by {}",
                  count_text(moves.size(), "benchmark"), name, change_text(change)));
}

}  // namespace

std::string commit_of(const Side& baseline) {
  std::map<std::string, std::size_t> rows;
  for (const Process& process : baseline.processes) {
    if (const std::string& commit = process.fingerprint.commit; !rows.contains(commit)) {
      rows[commit] = rows_recorded_at(baseline, commit).size();
    }
  }
  const auto most =
      std::ranges::max_element(rows, {}, [](const auto& entry) { return entry.second; });
  return most == rows.end() ? "" : most->first;
}

void decide_by_commit(Assessment& assessment, const Experiment& experiment, const Side& rebuilt,
                      const Side& head, double tail) {
  if (rebuilt.processes.empty()) {
    return;
  }
  const std::set<std::string> of_commit =
      rows_recorded_at(experiment.base, experiment.baseline_commit);
  std::map<std::string, RowJudgement> decided;
  for (RowJudgement& judgement : assess(experiment, rebuilt, head, true, tail).rows) {
    if (judgement.row.change) {
      judgement.by_commit = true;
      decided.emplace(judgement.row.name, judgement);
    }
  }
  for (RowJudgement& judgement : assessment.rows) {
    // A row that the commit has run keeps that verdict, even where stored numbers would settle it
    // now.
    if (const auto found = decided.find(judgement.row.name);
        found != decided.end() && judgement.row.verdict != RowOutcome::error &&
        (of_commit.contains(judgement.base_name) || judgement.row.verdict == RowOutcome::added)) {
      judgement = std::move(found->second);
    }
  }
}

Reasons notes_on_commit(const Experiment& experiment, const Assessment& assessment) {
  const auto count = [&](auto holds) {
    std::set<std::string_view> benchmarks;
    for (const RowJudgement& one : assessment.rows) {
      if (holds(one)) {
        benchmarks.insert(one.row.benchmark());
      }
    }
    return benchmarks.size();
  };
  Reasons notes;
  if (const auto rows = count([](const auto& one) { return one.by_commit; })) {
    constexpr std::size_t shown_digits = 10;
    notes.push_back(plain(fmt::format(
        "stored numbers could not settle {}, so the head was measured against the baseline's "
        "commit, {}",
        count_text(rows, "benchmark"), experiment.baseline_commit.substr(0, shown_digits))));
  }
  if (const auto rows = count(
          [](const auto& one) { return one.by_commit && one.row.verdict == RowOutcome::slower; })) {
    notes.push_back(
        plain("the code moved: on this machine, the head is slower than the baseline's commit in " +
              count_text(rows, "benchmark")));
  }
  if (const auto move = experiment.rebuilt.processes.empty()
                            ? std::nullopt
                            : machine_move(experiment, assessment)) {
    notes.push_back(*move);
  }
  const Reason cause = experiment.baseline_commit.empty()
                           ? experiment.why_not_rebuilt
                           : plain("they were recorded at another commit than most rows");
  if (const auto rows = count([](const auto& one) { return one.needs_commit; });
      rows > 0 && !cause.empty()) {
    const auto unjudged =
        count([](const auto& one) { return one.needs_commit && !was_judged(one.row.verdict); });
    notes.push_back(why::in_place(
        fmt::format("{} had only stored numbers to go by, and {} of those could not be judged",
                    count_text(rows, "benchmark"), unjudged),
        cause));
  }
  return notes;
}

Reasons baseline_warnings(const Side& run, const Policy& policy) {
  Reasons warnings;
  if (const std::string commit = commit_of(run); commit.empty() || commit.ends_with("-dirty")) {
    warnings.push_back(
        plain("no commit stands for this run, so no later check can measure against its code",
              "commit your changes, and record again"));
  }
  if (std::ranges::any_of(run.processes, had_company)) {
    warnings.push_back(
        plain("another process held the card", "if it was at work, record again without it"));
  }
  std::vector<RowJudgement> rows = assess({.policy = policy}, run, run, false).rows;
  std::erase_if(
      rows, [](const RowJudgement& one) { return !(one.row.detectable > one.row.blind_limit); });
  if (!rows.empty()) {
    const RowVerdict worst =
        std::ranges::max(rows, {}, [](const auto& one) { return one.row.detectable; }).row;
    warnings.push_back(
        plain(fmt::format("{} too noisy for stored numbers to catch much: {} catches only {}",
                          count_text(rows.size(), "row is", "rows are"), worst.name,
                          percent_text(*worst.detectable)),
              "a check measures against the baseline's commit where it can"));
  }
  return warnings;
}

}  // namespace gpugate::judge
