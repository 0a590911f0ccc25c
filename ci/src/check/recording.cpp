#include "check/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "history/detect.hpp"
#include "history/store.hpp"
#include "model/error.hpp"
#include "system/git.hpp"

namespace gpugate {
namespace {

HistoryCommit place_of(const std::filesystem::path& root, const std::string& commit) {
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

void add_run_to_history(const Project& project, const std::string& commit, Comparison& comparison) {
  std::string hindrance;
  if (comparison.head.processes.empty() || !comparison.verdict.failures.empty() ||
      std::ranges::count(comparison.verdict.benchmarks, RowOutcome::error, &RowVerdict::verdict) >
          0) {
    hindrance = "it is broken or measured nothing";
  } else if (commit.ends_with("-dirty")) {
    hindrance = "the tree has uncommitted changes, so no commit stands for it";
  } else {
    try {
      add_to_history(project.config.history, place_of(project.config.root, commit),
                     comparison.head);
    } catch (const InputError& error) {
      hindrance = error.what();
    }
  }
  comparison.verdict.notes.push_back(
      hindrance.empty() ? fmt::format("the run was added to the history in {}",
                                      shown_path(project.config.history))
                        : fmt::format("the run was not added to the history: {}", hindrance));
}

std::optional<History> trends_for(const Config& config, Verdict& verdict) {
  std::error_code ignored;
  if (verdict.machines.empty() || !std::filesystem::is_directory(config.history, ignored) ||
      std::filesystem::is_empty(config.history, ignored)) {
    return std::nullopt;
  }
  try {
    auto series = read_history(config.history);
    std::erase_if(series,
                  [&](const Series& one) { return one.machine != verdict.machines.front().name; });
    return series.empty() ? std::nullopt : std::optional(detect_changes(series, config.policy));
  } catch (const InputError& error) {
    verdict.notes.push_back(fmt::format("the report has no trends: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace gpugate
