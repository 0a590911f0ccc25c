#include "commands/store/trends.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include "formats/stored/history_store.hpp"
#include "judge/history/changes.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/git.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::commands {
namespace {

formats::HistoryCommit place_of(const std::filesystem::path& root, const std::string& commit) {
  const auto number = [&](std::vector<std::string> arguments) {
    return std::stoll(last_lines(require_git(root, std::move(arguments)), 1));
  };
  return {.id = commit,
          .committed = std::chrono::sys_seconds(
              std::chrono::seconds(number({"log", "-1", "--format=%ct", commit}))),
          .depth = is_shallow_clone(root) ? 0 : number({"rev-list", "--count", commit}),
          .parent = ask_git(root, {"rev-parse", "--verify", "-q", commit + "^"}).value_or("")};
}

}  // namespace

Reason add_run_to_history(const formats::Config& config, const std::string& commit,
                          const Side& head, const Verdict& verdict,
                          const std::vector<Acceptance>& acceptances, const measure::Scope& scope) {
  if (head.processes.empty() || !verdict.failures.empty() ||
      std::ranges::count(verdict.benchmarks, RowOutcome::error, &RowVerdict::verdict) > 0) {
    return plain("the run was not added to the history: it is broken or measured nothing");
  }
  if (commit.ends_with("-dirty")) {
    return plain(
        "the run was not added to the history: the tree has uncommitted changes, so no commit "
        "stands for it");
  }
  try {
    formats::HistoryCommit place = place_of(config.root, commit);
    // Rows that were chosen by hand can fail a commit, but not pass it.
    if (const bool failed = verdict.verdict != Outcome::pass &&
                            (verdict.verdict != Outcome::inconclusive || is_open(verdict));
        failed || scope.filter.empty()) {
      place.result = {.passed = !failed, .full = scope.full};
    }
    formats::add_to_history(config.history, place, head, judged_metrics(config.policy),
                            acceptances);
    return plain(fmt::format("the run was added to the history in {}", shown_path(config.history)));
  } catch (const InputError& error) {
    return plain(fmt::format("the run was not added to the history: {}", error.what()));
  }
}

std::string last_good_commit(const formats::Config& config, const std::string& head,
                             const std::string& machine, bool full) {
  const std::string start = head.ends_with("-dirty") ? "HEAD" : "HEAD^";
  const auto ancestors = split_at(
      '\n', ask_git(config.root, {"rev-list", "--first-parent", start, "--"}).value_or(""));
  const auto results = formats::recorded_results(config.history, machine);
  std::size_t before_failures = 0;
  for (std::size_t index = 0; index < ancestors.size(); ++index) {
    std::set<bool> passes;
    for (auto [run, end] = results.equal_range(ancestors[index]); run != end; ++run) {
      if (run->second.full || !full) {
        passes.insert(run->second.passed);
      }
    }
    if (passes.contains(false)) {
      before_failures = index + 1;
    } else if (!passes.empty()) {
      return ancestors[index];
    }
  }
  return ancestors.empty() ? "" : ancestors[std::min(before_failures, ancestors.size() - 1)];
}

std::optional<History> trends_for(const formats::Config& config, Verdict& verdict) {
  constexpr std::size_t drawn_commits = 100;
  std::error_code ignored;
  if (verdict.machines.empty() || !std::filesystem::is_directory(config.history, ignored) ||
      std::filesystem::is_empty(config.history, ignored)) {
    return std::nullopt;
  }
  try {
    std::set<std::string> names;
    for (const RowVerdict& row : verdict.benchmarks) {
      names.insert(row.name);
    }
    History history = judge::detect_changes(
        formats::read_recent_history(config.history, verdict.machines.front().name, drawn_commits),
        config.policy, [&](const std::string& name) { return names.contains(name); });
    return history.trends.empty() ? std::nullopt : std::optional(std::move(history));
  } catch (const InputError& error) {
    verdict.notes.push_back(plain(fmt::format("the report has no trends: {}", error.what())));
    return std::nullopt;
  }
}

}  // namespace gpugate::commands
