#include "workspace/stale_build.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <regex>
#include <vector>

#include "support/files.hpp"
#include "support/git.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "workspace/cmake.hpp"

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

// Each CMakeCache.txt that git does not track, from `folder`, less those inside another build.
std::vector<std::filesystem::path> cmake_caches_in(const std::filesystem::path& folder) {
  auto files = split_at(
      '\0',
      ask_git(folder, {"ls-files", "-z", "--others", ":(glob)**/CMakeCache.txt"}).value_or(""));
  std::ranges::sort(files, {}, &std::string::size);
  std::vector<std::filesystem::path> caches;
  for (const std::string& file : files) {
    if (std::ranges::none_of(caches, [&](const auto& outer) {
          return file.starts_with(outer.parent_path().string() + '/');
        })) {
      caches.emplace_back(file);
    }
  }
  return caches;
}

// "NAME:TYPE=VALUE" of each option, the build type and the flags. The rest of a cache is
// the toolchain and what was found on this machine.
std::vector<std::string> options_in(const std::string& cache) {
  static const std::regex option(
      R"((CMAKE_(BUILD_TYPE|[A-Z]+_FLAGS)|(?!CMAKE_)\w+)(:(BOOL|STRING|UNINITIALIZED)=))");
  std::vector<std::string> lines = split_at('\n', cache);
  std::erase_if(lines, [](const std::string& line) {
    return !std::regex_match(line.substr(0, line.find('=') + 1), option);
  });
  return lines;
}

std::filesystem::path kept_copy_of(const std::filesystem::path& cache) {
  return cache.string() + ".kept-by-gpugate";
}

// Keeps the file's time, so that the change alone makes no build configure again.
void replace_cache(const std::filesystem::path& cache, const std::string& text) {
  const auto time = last_write_time(cache);
  write_file(cache, text);
  last_write_time(cache, time);
}

}  // namespace

FreshOptions::FreshOptions(const formats::Config& config) {
  static const std::regex only_builds(R"(\s*(cmake\s+--build|make|ninja)(\s[^;&|\n]*)?\s*)");
  if (std::ranges::all_of(config.build, [](const std::string& line) {
        return std::regex_match(line, only_builds);
      })) {
    return;  // the user configures the folder
  }
  for (const auto& relative : cmake_caches_in(config.root)) {
    if (std::ranges::none_of(config.benchmarks, [&](const auto& entry) {
          return contains(formats::command_line_of(entry), relative.parent_path().string() + '/');
        })) {
      continue;
    }
    const auto& cache = caches_.emplace_back(config.root / relative);
    // A gate that was killed has left its copy.
    const std::string text = read_file(exists(kept_copy_of(cache)) ? kept_copy_of(cache) : cache);
    write_file(kept_copy_of(cache), text);
    std::set<std::string> names;
    for (const std::string& line : options_in(text)) {
      names.insert(line.substr(0, line.find(':')));
    }
    std::string rest;
    for (const std::string& line : split_at('\n', text)) {
      // CMake refuses a help text that no entry follows.
      const bool goes =
          line.starts_with("//") || names.contains(line.substr(0, line.find_first_of(":-")));
      rest += goes ? "" : line + '\n';
    }
    replace_cache(cache, rest);
    ask_cmake(cache.parent_path());
  }
}

FreshOptions::~FreshOptions() {
  for (const auto& cache : caches_) {
    try {
      const std::string kept = read_file(kept_copy_of(cache));
      const std::vector<std::string> fresh = options_in(read_file(cache));
      std::vector<std::string> unused = options_in(kept);
      std::erase_if(unused,
                    [&](const std::string& line) { return std::ranges::count(fresh, line) > 0; });
      if (!unused.empty()) {
        announce(
            fmt::format("{} keeps {}, but the head was built as a fresh clone would be; the "
                        "config's build can set an option",
                        shown_path(cache), printable(list_text(unused, 3))));
        replace_cache(cache, kept);
      }
      std::filesystem::remove(kept_copy_of(cache));
    } catch (const std::exception&) {  // the build has removed the folder
      continue;
    }
  }
}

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
