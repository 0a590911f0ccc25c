#include "measure/suite/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <map>
#include <regex>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace gpugate::measure {
namespace {

// The matcher recurses on every character.
constexpr std::size_t longest_filtered_name_bytes = 8192;

// In the extended flavour, a backslash before any other character is an error.
std::string regex_escaped(std::string_view name) {
  constexpr std::string_view special = R"(.[\()*+?{|^$)";
  std::string escaped;
  for (const char letter : name) {
    if (special.find(letter) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

struct MarkedName {
  std::string_view name;
  bool is_matched = false;
};

// The character that starts at `at`, with all its bytes of UTF-8; empty at the end.
std::string_view character_at(std::string_view name, std::size_t at) {
  std::size_t end = std::min(at + 1, name.size());
  while (end < name.size() && (name[end] & 0xC0) == 0x80) {
    ++end;
  }
  return name.substr(at, end - at);
}

// Tells the matched names from the others, by what follows the `shared` bytes that all start with.
// The names are sorted and distinct, and at least one is matched.
std::string telling_expression(std::span<const MarkedName> names, std::size_t shared) {
  if (std::ranges::all_of(names, &MarkedName::is_matched)) {
    return "";
  }
  const std::size_t start = shared;
  while (character_at(names.front().name, shared) == character_at(names.back().name, shared)) {
    shared += character_at(names.front().name, shared).size();
  }
  const std::string stem = regex_escaped(names.front().name.substr(start, shared - start));
  std::vector<std::string> choices;
  std::map<std::string, std::string> letters;  // by the expression that follows them
  while (!names.empty()) {
    const std::string_view next = character_at(names.front().name, shared);
    const auto end = std::ranges::find_if(
        names, [&](const MarkedName& one) { return character_at(one.name, shared) != next; });
    const auto alike = names.first(end - names.begin());
    names = names.subspan(alike.size());
    if (std::ranges::none_of(alike, &MarkedName::is_matched)) {
      continue;
    }
    const std::string rest = telling_expression(alike, shared + next.size());
    if (next.size() == 1 && std::isalnum(static_cast<unsigned char>(next.front())) != 0) {
      letters[rest] += next;
    } else {
      choices.push_back(next.empty() ? "$" : regex_escaped(next) + rest);
    }
  }
  for (const auto& [rest, firsts] : letters) {
    choices.push_back((firsts.size() == 1 ? firsts : '[' + firsts + ']') + rest);
  }
  return stem +
         (choices.size() == 1 ? choices.front() : fmt::format("({})", fmt::join(choices, "|")));
}

std::string expression_matching(const std::set<std::string_view>& matched,
                                const std::set<std::string_view>& all) {
  std::vector<MarkedName> names;
  for (const std::string_view name : all) {
    names.push_back({name, matched.contains(name)});
  }
  return '^' + telling_expression(names, 0);
}

}  // namespace

NameFilter::NameFilter(const std::string& text, std::string_view origin)
    : negated_(text.starts_with('-')) {
  if (text.empty() || text == "all") {
    return;
  }
  const std::string source = text.substr(negated_ ? 1 : 0);
  try {
    finds_ = [source, regex = std::regex(source, std::regex::extended)](const std::string& name) {
      if (name.size() > longest_filtered_name_bytes) {
        throw InputError(fmt::format("{}: a filter takes names of up to {} bytes", excerpt(name),
                                     longest_filtered_name_bytes));
      }
      return name == source || std::regex_search(name, regex);
    };
  } catch (const std::regex_error&) {
    throw InputError(fmt::format(
        R"({}: "{}" is not an extended regular expression; to match it as text, write "{}")",
        origin, text, regex_escaped(text)));
  }
}

bool NameFilter::takes(std::span<const std::string> names) const {
  return !finds_ || negated_ != std::ranges::any_of(names, std::cref(finds_));
}

Reason no_match_for(const std::string& filter) {
  return plain(fmt::format("--filter \"{}\" matches no benchmark", filter),
               "it is matched against full names, which have 65536 where a report shows 2^16");
}

std::string exact_filter(const std::vector<std::string>& names) {
  std::string choices;
  for (const auto& name : names) {
    choices += (choices.empty() ? "" : "|") + regex_escaped(name);
  }
  return names.size() == 1 ? fmt::format("^{}$", choices) : fmt::format("^({})$", choices);
}

std::string shortest_filter(const std::vector<std::string>& wanted,
                            const std::vector<std::string>& all, const std::string& spared) {
  const std::set<std::string_view> taken(wanted.begin(), wanted.end());
  std::set<std::string_view> known(all.begin(), all.end());
  std::set<std::string_view> left_out = known;
  std::erase_if(left_out, [&](std::string_view name) { return taken.contains(name); });
  if (left_out.empty()) {
    return ".";
  }
  known.insert(taken.begin(), taken.end());
  known.insert(spared);
  const std::string positive = expression_matching(taken, known);
  const std::string negative = '-' + expression_matching(left_out, known);
  return negative.size() < positive.size() ? negative : positive;
}

Shard parse_shard(const std::string& text) {
  std::smatch parts;
  if (std::regex_match(text, parts, std::regex("([0-9]{1,6})/([0-9]{1,6})"))) {
    const Shard shard{std::stoi(parts[1]), std::stoi(parts[2])};
    if (shard.index >= 1 && shard.index <= shard.count) {
      return shard;
    }
  }
  throw InputError(
      fmt::format(R"(--shard: "{}" is not I/N with I from 1 to N, such as 2/4)", text));
}

bool is_in_shard(std::string_view name, Shard shard) {
  // The hash's lowest bits follow the name's too closely, and its highest miss the last letters.
  const std::uint64_t hash = stable_hash(stable_hash_text(name));
  return static_cast<int>((hash >> 32) % shard.count) == shard.index - 1;
}

}  // namespace gpugate::measure
