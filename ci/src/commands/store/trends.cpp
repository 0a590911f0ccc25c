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
                          const std::vector<Acceptance>& acceptances) {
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
    formats::add_to_history(config.history, place_of(config.root, commit), head,
                            judged_metrics(config.policy), acceptances);
    return plain(fmt::format("the run was added to the history in {}", shown_path(config.history)));
  } catch (const InputError& error) {
    return plain(fmt::format("the run was not added to the history: {}", error.what()));
  }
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
