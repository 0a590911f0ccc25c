#include "workspace/stale_build.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <vector>

#include "support/git.hpp"
#include "support/text.hpp"
#include "workspace/cmake_cache.hpp"

namespace gpugate::workspace {
namespace {

bool has_ending(const std::filesystem::path& file, std::initializer_list<const char*> endings) {
  return std::ranges::count(endings, file.extension().string()) > 0;
}

bool is_header(const std::filesystem::path& file) {
  return has_ending(file, {".h", ".hpp", ".cuh"});
}

// Any other file may decide what a build generates, in ways that CMake was never told of.
bool is_source_or_prose(const std::filesystem::path& file) {
  return is_header(file) || has_ending(file, {".c", ".cc", ".cpp", ".cxx", ".cu", ".md", ".rst"});
}

// An object knows the headers that it read, but not that a new one would now be found first.
bool adds_a_rival_header(const std::filesystem::path& top, const std::string& earlier) {
  const auto files = [&](std::vector<std::string> command) {
    return split_at('\0', ask_git(top, std::move(command)).value_or(""));
  };
  const auto name_of = [](const std::filesystem::path& file) { return file.filename(); };
  const auto all = files({"ls-files", "-z"});
  return std::ranges::any_of(files({"diff", "--name-only", "-z", "--no-renames", "--diff-filter=A",
                                    earlier, "HEAD", "--"}),
                             [&](const std::string& added) {
                               return is_header(added) &&
                                      std::ranges::count(all, name_of(added), name_of) > 1;
                             });
}

std::string as_ignore_pattern(const std::filesystem::path& folder) {
  std::string pattern = (std::filesystem::path("/") / folder / "").string();
  for (const char* special : {"\\", "*", "?", "["}) {
    boost::replace_all(pattern, special, std::string("\\") + special);
  }
  return pattern;
}

}  // namespace

void forget_earlier_build(Worktree& tree, const std::string& earlier) {
  const auto changed =
      earlier.empty() ? std::nullopt
                      : ask_git(tree.top(), {"diff", "--name-only", "-z", earlier, "HEAD", "--"});
  if (changed && changed->empty()) {
    return;
  }
  if (changed && adds_a_rival_header(tree.top(), earlier)) {
    tree.remove_untracked_files();
    return;
  }
  const bool keeps_generated =
      changed && std::ranges::all_of(split_at('\0', *changed), is_source_or_prose);
  std::vector<std::string> kept;
  for (const auto& cache : cmake_caches_in(tree.top())) {
    std::filesystem::remove(tree.top() / cache);
    const std::string folder = as_ignore_pattern(cache.parent_path());
    kept.insert(kept.end(), {folder + "**/CMakeFiles/", folder + ".ninja_*", folder + "_deps/"});
    if (keeps_generated && cache.has_parent_path()) {
      kept.push_back(folder);
    }
  }
  tree.remove_untracked_files(kept);
}

}  // namespace gpugate::workspace
