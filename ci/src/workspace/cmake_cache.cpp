#include "workspace/cmake_cache.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <map>
#include <regex>
#include <set>
#include <string>

#include "support/files.hpp"
#include "support/git.hpp"
#include "support/text.hpp"

namespace gpugate::workspace {
namespace {

using Values = std::map<std::string, std::set<std::string>>;  // by variable

void add_matches(Values& values, const std::string& text, const std::regex& form) {
  for (std::sregex_iterator match(text.begin(), text.end(), form), end; match != end; ++match) {
    std::string value = (*match)[2].matched ? match->str(2) : "OFF";
    std::erase(value, '"');
    values[match->str(1)].insert(value);
  }
}

// The lengths are bounded, since the matcher recurses on every character.
Values defaults_in(const std::string& text) {
  const std::string word = R"re(("[^"]{0,300}"|[^\s()"]{1,300}))re";
  const std::string start = R"(\s{0,9}\(\s{0,99}(\w{1,200})\s{1,99})";
  static const std::regex option(
      R"(\boption)" + start + R"re("[^"]{0,300}"\s{0,99})re" + word + '?', std::regex::icase);
  static const std::regex cached(R"(\bset)" + start + word + R"(\s{1,99}CACHE\b)",
                                 std::regex::icase);
  Values values;
  add_matches(values, text, option);
  add_matches(values, text, cached);
  return values;
}

// What the files read before, in the recent commits and in the uncommitted changes.
std::string former_text(const std::filesystem::path& root, const std::vector<std::string>& files) {
  std::string text;
  for (std::vector<std::string> command :
       {std::vector<std::string>{"log", "-p", "-50", "--format="}, {"diff", "HEAD"}}) {
    command.insert(command.end(), {"--no-ext-diff", "--no-color", "--"});
    command.insert(command.end(), files.begin(), files.end());
    for (const std::string& line : split_at('\n', ask_git(root, command).value_or(""))) {
      text += line.starts_with('-') || line.starts_with(' ') ? line.substr(1) + '\n' : "";
    }
  }
  return text;
}

Values present_defaults(const std::filesystem::path& root) {
  std::string text;
  for (const std::string& file : split_at(
           '\0', ask_git(root, {"ls-files", "-z", "*CMakeLists.txt", "*.cmake"}).value_or(""))) {
    text += std::filesystem::is_regular_file(root / file) ? read_file(root / file) : "";
  }
  return defaults_in(text);
}

// Values that the project once gave, by a default or by an option of the config's build.
Values former_values(const formats::Config& config) {
  const Values present = present_defaults(config.root);
  Values former = defaults_in(former_text(config.root, {"*CMakeLists.txt", "*.cmake"}));
  std::erase_if(former, [&](const auto& one) { return !present.contains(one.first); });
  add_matches(former, former_text(config.root, {config.file.filename()}),
              std::regex(R"re(-D(\w{1,200})(?::\w{1,9})?=([^\s"',\]]{1,300}))re"));
  const auto presets = config.root / "CMakePresets.json";
  std::string commands = std::filesystem::exists(presets) ? read_file(presets) : "";
  for (const std::string& line : config.build) {
    commands += line;
  }
  for (auto& [name, values] : former) {
    // A default that is worked out may well come to the old value.
    const auto now = present.contains(name) ? present.at(name) : std::set<std::string>{};
    const bool is_open = boost::contains(commands, name) || std::ranges::any_of(now, [](auto& one) {
                           return boost::contains(one, "$");
                         });
    std::erase_if(values, [&](const std::string& value) { return is_open || now.contains(value); });
  }
  return former;
}

bool is_used_by(const formats::Config& config, const std::filesystem::path& build) {
  return std::ranges::any_of(config.benchmarks, [&](const auto& entry) {
    return boost::contains(formats::command_line_of(entry), build.string() + '/');
  });
}

}  // namespace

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

std::optional<Reason> stale_default(const formats::Config& config) {
  for (const auto& cache : cmake_caches_in(config.root)) {
    Values former = is_used_by(config, cache.parent_path()) ? former_values(config) : Values{};
    for (const std::string& line : split_at('\n', read_file(config.root / cache))) {
      const std::string name = line.substr(0, line.find(':'));
      if (const std::string value = line.substr(line.find('=') + 1); former[name].contains(value)) {
        return plain(fmt::format("{} still holds {}={}, which a fresh clone would no longer get",
                                 shown_path(config.root / cache), name, value),
                     "delete that file, or set the variable in the config's build");
      }
    }
  }
  return std::nullopt;
}

}  // namespace gpugate::workspace
