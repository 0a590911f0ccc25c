#include "workspace/own_code.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

#include "support/files.hpp"
#include "support/git.hpp"
#include "support/text.hpp"
#include "workspace/cmake.hpp"

namespace gpugate::workspace {
namespace {

namespace fs = std::filesystem;

bool is_search_path(std::string_view name) {
  const auto names = {"PATH",  "LD_LIBRARY_PATH",   "PYTHONPATH",     "LIBRARY_PATH",
                      "CPATH", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH"};
  return std::ranges::count(names, name) > 0;
}

// The tree's folders come first in a search path. What git ignores, such as a virtual environment,
// is then still found in the user's.
std::string redirected_value(const Worktree& tree, const std::string& name,
                             const std::string& value) {
  std::string redirected;
  std::istringstream entries(value + ':');
  for (std::string entry; std::getline(entries, entry, ':');) {
    std::error_code ignored;
    const bool is_usable = entry.starts_with('/') && (fs::exists(entry, ignored) || !ignored);
    const std::string own = is_usable ? tree.counterpart(entry).string() : entry;
    if (own != entry && is_search_path(name)) {
      redirected += own + ':';
    }
    redirected += (fs::is_regular_file(own, ignored) ? own : entry) + ':';
  }
  redirected.pop_back();
  return redirected;
}

// By the time of its last change of any kind: an install keeps the time of the content.
bool was_written_by(const Checkout& build, const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) {
    return false;
  }
  const auto changed = fs::file_time_type::clock::from_sys(
      std::chrono::sys_seconds(std::chrono::seconds(status.st_ctim.tv_sec)) +
      std::chrono::nanoseconds(status.st_ctim.tv_nsec));
  return changed >= build.began && changed <= build.ended;
}

std::uint64_t hash_of(const fs::path& file) {
  return fs::file_size(file) > largest_file_bytes ? fs::file_size(file)
                                                  : stable_hash(read_file(file));
}

// A checkout's files by their last name.
using Places = std::multimap<fs::path, fs::path>;

// `others` adds the files that git does not track, those that it ignores too.
Places places_in(const fs::path& top, bool others) {
  Places places;
  const auto listing = ask_git(top, {"ls-files", "-z", "--cached", others ? "--others" : "--"});
  for (const fs::path place : split_at('\0', listing.value_or(""))) {
    places.emplace(place.filename(), place);
  }
  return places;
}

// The places whose path ends in `name`.
std::vector<fs::path> namesakes_of(const fs::path& name, const Places& places) {
  std::vector<fs::path> found;
  for (auto [entry, last] = places.equal_range(name.filename()); entry != last; ++entry) {
    if (('/' + entry->second.string()).ends_with('/' + name.string())) {
      found.push_back(entry->second);
    }
  }
  return found;
}

bool sides_differ(const Checkout& base, const Checkout& head, const fs::path& place) {
  return fs::is_regular_file(base.top / place) && fs::is_regular_file(head.top / place) &&
         hash_of(base.top / place) != hash_of(head.top / place);
}

// The places under `top` that an import of `name` could mean, and no module of some other package.
std::vector<fs::path> sources_of(const fs::path& name, const fs::path& top, const Places& places) {
  auto sources = namesakes_of(name, places);
  std::erase_if(sources, [&](const fs::path& place) {
    const std::string own = top / place;
    const std::string folder = own.substr(0, own.size() - name.string().size());
    return !fs::is_regular_file(own) || (place != name && fs::exists(folder + "__init__.py"));
  });
  return sources;
}

// It need not have changed itself: it may read or load a file that has.
bool is_projects_module(const Checkout& base, const Checkout& head, const Places& places,
                        const fs::path& file, const fs::path& name) {
  return std::ranges::any_of(sources_of(name, head.top, places), [&](const fs::path& place) {
    const fs::path own = head.top / place;
    return fs::equivalent(own, file) || sides_differ(base, head, place) ||
           (fs::file_size(file) > 0 && hash_of(own) == hash_of(file));
  });
}

// A launcher, as in `sh -c "..."`, is one file on both sides and may still start each side's own.
bool runs_the_same_file(const Program& base, const Program& head) {
  const auto file = file_of(head);
  const auto last_operand = std::find_if(head.argv.rbegin(), head.argv.rend() - 1,
                                         [](const auto& word) { return !word.starts_with('-'); });
  const bool may_launch = last_operand != head.argv.rend() - 1 && *last_operand != file.string();
  std::error_code ignored;
  return base.argv == head.argv && fs::equivalent(file_of(base), file, ignored) &&
         (!may_launch || !build_facts_of(file).compiler.empty());
}

}  // namespace

Checkout built_checkout(const fs::path& top, fs::file_time_type began, fs::file_time_type ended,
                        const std::vector<Program>& programs) {
  Checkout checkout{top, began, ended};
  for (const Program& program : programs) {
    build_facts_of(file_of(program));  // the runner that measures may have no CMake to ask
    Command command = command_of(program, std::chrono::minutes(1));
    command.argv = {"ldd", file_of(program)};
    std::istringstream words(run_command(command).out);
    for (std::string word; words >> word;) {
      std::error_code absent;
      const fs::path file = fs::canonical(program.cwd / word, absent);
      if (!absent && !file.string().starts_with(top.string() + '/') && fs::is_regular_file(file) &&
          was_written_by(checkout, file)) {
        checkout.installed[file] = hash_of(file);
      }
    }
  }
  return checkout;
}

Environment redirected_to(const Worktree& tree, Environment env) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    const std::string value = text.substr(text.find('=') + 1);
    if (!env.contains(name) && redirected_value(tree, name, value) != value) {
      env[name] = value;
    }
  }
  for (auto& [name, value] : env) {
    value = redirected_value(tree, name, value);
  }
  return env;
}

Program redirected_to(const Worktree& tree, Program program) {
  program.env = redirected_to(tree, std::move(program.env));
  for (auto& word : program.argv) {
    if (word.starts_with('/')) {
      // Data that git ignores lies only in the user's checkout.
      const fs::path own = tree.counterpart(word);
      const bool is_data = fs::is_regular_file(word) && !find_program(word) && !fs::exists(own);
      word = is_data ? word : own.string();
    } else if (const auto sign = word.find("=/"); sign != std::string::npos) {
      word = word.substr(0, sign + 1) +
             redirected_value(tree, word.substr(0, sign), word.substr(sign + 1));
    }
  }
  return program;
}

std::optional<Reason> shared_code(const Checkout& base, const Loaded& by_base, const Checkout& head,
                                  const Loaded& by_head) {
  if (base.top.empty() || head.top.empty()) {
    return std::nullopt;
  }
  const Places places = places_in(base.top, true);
  const auto differs = [&](const fs::path& place) { return sides_differ(base, head, place); };
  const auto is_built = [&](const fs::path& file) {
    return was_written_by(base, file) || was_written_by(head, file);
  };
  for (const auto& [file, name] : by_head.modules) {
    if (by_base.modules.contains(file) &&
        (is_built(file) || is_projects_module(base, head, places, file, name))) {
      return plain(
          fmt::format("both sides imported {}, so a change to it cannot show", file.string()),
          "add \"python3 -m pip install --no-deps -e .\" to the config's build, and start pytest "
          "with plain \"python3 -m pytest\". Each side then has its own package");
    }
  }
  const auto found = std::ranges::find_if(by_head.files, [&](const fs::path& file) {
    if (!by_base.files.contains(file) || by_head.modules.contains(file)) {
      return false;
    }
    if (base.installed.contains(file) && head.installed.contains(file)) {
      return base.installed.at(file) != head.installed.at(file);
    }
    const bool is_the_systems =
        file.string().starts_with("/usr/lib/") || file.string().starts_with("/usr/bin/");
    return is_built(file) ||
           (!is_the_systems && std::ranges::any_of(namesakes_of(file.filename(), places), differs));
  });
  return found == by_head.files.end()
             ? std::nullopt
             : std::optional(plain(
                   fmt::format(
                       "both sides ran {}, which the project builds, so a change to it cannot show",
                       found->string()),
                   "keep it inside each checkout, and find it by a relative path or an $ORIGIN "
                   "rpath. A copy outside them may now be the base's"));
}

// A build may rewrite a module as it installs it, so only a source that is newer counts.
std::optional<Reason> stale_copy(const Checkout& base, const Checkout& head, const Loaded& loaded) {
  if (head.top.empty() || loaded.copies.empty()) {
    return std::nullopt;
  }
  const Places places = places_in(head.top, false);
  const Places base_places = base.top.empty() ? Places{} : places_in(base.top, false);
  for (const fs::path& copy : loaded.copies) {
    const fs::path& name = loaded.modules.at(copy);
    const auto sources = sources_of(name, head.top, places);
    if (const auto deleted = sources_of(name, base.top, base_places);
        sources.empty() && !deleted.empty() && !was_written_by(head, copy)) {
      return plain(fmt::format("the benchmarks imported {}, which was installed before {} changed",
                               copy.string(), deleted.front().string()),
                   "install the project again, or let the config's build do it with \"python3 -m "
                   "pip install --no-deps -e .\"");
    }
    const auto is_copied = [&](const fs::path& place) {
      return hash_of(head.top / place) == hash_of(copy);
    };
    const auto changed = std::ranges::find_if(sources, [&](const fs::path& place) {
      return fs::last_write_time(head.top / place) > fs::last_write_time(copy);
    });
    if (changed != sources.end() && std::ranges::none_of(sources, is_copied)) {
      return plain(fmt::format("the benchmarks imported {}, which was installed before {} changed",
                               copy.string(), changed->string()),
                   "install the project again, or let the config's build do it with \"python3 -m "
                   "pip install --no-deps -e .\"");
    }
  }
  return std::nullopt;
}

std::optional<Reason> shared_program(const std::vector<Program>& base,
                                     const std::vector<Program>& head) {
  const auto shared = std::ranges::find_first_of(base, head, runs_the_same_file);
  return shared == base.end()
             ? std::nullopt
             : std::optional(plain("both sides ran the same file, " + file_of(*shared).string(),
                                   "build it inside the project's folder"));
}

}  // namespace gpugate::workspace
