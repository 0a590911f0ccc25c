#include <fmt/format.h>
#include <chrono>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "commands/hosting/remote.hpp"
#include "formats/json/json.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"

namespace gpugate::commands {
namespace {

// Tells a history branch from a branch of code.
constexpr const char* branch_marker = ".gpugate-history";
constexpr int branch_version = 1;
// A push that loses a race starts again, and each race has a winner.
constexpr int most_lost_races = 100;
constexpr int most_refusals = 3;

std::string fetch_history_branch(const Job& job, const std::string& branch) {
  auto tip = fetch_branch(job, branch);
  if (!tip.empty()) {
    const auto source = fmt::format("branch \"{}\"", branch);
    const auto marker = try_git_as(job, {"cat-file", "blob", tip + ":" + branch_marker});
    if (!marker.ok()) {
      throw InputError(source + " holds something else than a history; name a new branch");
    }
    formats::require_version(formats::parse_json(marker.out, source), branch_version,
                             "history branch", source);
  }
  return tip;
}

// Has git take the store for its work tree, with an index of its own.
Environment store_as_work_tree(const Job& job, const std::filesystem::path& store,
                               const TemporaryFolder& scratch) {
  return {{"GIT_DIR", git_as(job, {"rev-parse", "--absolute-git-dir"})},
          {"GIT_WORK_TREE", std::filesystem::absolute(store).string()},
          {"GIT_INDEX_FILE", (scratch.path() / "index").string()}};
}

// Returns a child of `tip` with the store's files added, or nothing where none is new.
std::string commit_store(const Job& job, const std::string& tip,
                         const std::filesystem::path& store) {
  const TemporaryFolder scratch;
  auto env = store_as_work_tree(job, store, scratch);
  const auto folder = env.at("GIT_WORK_TREE");
  write_file(store / branch_marker, formats::dump_json({{"version", branch_version}}));
  git_as(job, {"read-tree", tip.empty() ? "--empty" : tip}, env);
  // Hidden files are other writers' unfinished work.
  git_as(job, {"-C", folder, "add", "--force", "--ignore-removal", ".", ":(exclude,glob)**/.*"},
         env);
  git_as(job, {"-C", folder, "add", "--force", branch_marker}, env);
  const auto tree = git_as(job, {"write-tree"}, env);
  std::vector<std::string> commit{"commit-tree", "--no-gpg-sign", tree, "-m", "Record benchmarks"};
  if (!tip.empty()) {
    if (tree == git_as(job, {"rev-parse", tip + "^{tree}"})) {
      return {};
    }
    commit.insert(commit.end(), {"-p", tip});
  }
  for (const std::string role : {"AUTHOR", "COMMITTER"}) {
    env["GIT_" + role + "_NAME"] = "gpugate";
    env["GIT_" + role + "_EMAIL"] = "gpugate@noreply.invalid";
  }
  return git_as(job, commit, env);
}

void pause_at_random() {
  std::random_device random;
  std::this_thread::sleep_for(std::chrono::milliseconds(50 + random() % 250));
}

}  // namespace

bool pull_history(const Job& job, const std::string& branch, const std::filesystem::path& store) {
  const auto tip = fetch_history_branch(job, branch);
  if (tip.empty()) {
    return false;
  }
  std::filesystem::create_directories(store);
  const TemporaryFolder scratch;
  const auto env = store_as_work_tree(job, store, scratch);
  git_as(job, {"read-tree", tip}, env);
  git_as(job, {"-C", env.at("GIT_WORK_TREE"), "checkout-index", "--all", "--force"}, env);
  return true;
}

bool push_history(const Job& job, const std::string& branch, const std::filesystem::path& store) {
  if (!std::filesystem::is_directory(store) || list_folder(store).empty()) {
    return false;
  }
  auto tip = fetch_history_branch(job, branch);
  for (int lost_races = 0, refusals = 0;;) {
    const auto commit = commit_store(job, tip, store);
    if (commit.empty()) {
      return false;
    }
    const auto push = try_git_as(job, {"push", "--quiet", "--no-verify", "--recurse-submodules=no",
                                       job.remote, commit + ":refs/heads/" + branch});
    if (push.ok()) {
      return true;
    }
    pause_at_random();
    const auto before = std::exchange(tip, fetch_history_branch(job, branch));
    if (tip == before ? ++refusals == most_refusals : ++lost_races == most_lost_races) {
      throw InputError(
          fmt::format("could not push the history to branch \"{}\"; {} must be a "
                      "token that may write to the repository\n{}",
                      branch, token_variable, last_lines(push.err, 5)));
    }
  }
}

}  // namespace gpugate::commands
