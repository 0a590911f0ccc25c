#include "render/wording/short_names.hpp"

#include <fmt/format.h>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <variant>

#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

ShortNames short_names_of(const Verdict& verdict) {
  std::set<std::string> stored;
  for (const RowVerdict& row : verdict.benchmarks) {
    stored.insert(row.name);
  }
  ShortNames names = short_names(stored);
  for (const RowVerdict& row : verdict.benchmarks) {
    if (row.verdict == RowOutcome::missing) {
      names.erase(row.name);
    }
  }
  return names;
}

void shorten(std::string& name, const ShortNames& names) {
  if (const auto found = names.find(name); found != names.end()) {
    name = found->second;
  }
}

// A name in quotes is a pattern, which must stay as it was typed.
void shorten_within(std::string& sentence, const ShortNames& names) {
  for (const auto& [stored, shown] : names) {
    const std::size_t at = stored == shown ? sentence.npos : (' ' + sentence).find(' ' + stored);
    if (at != sentence.npos && contains(" ,.:", sentence.substr(at + stored.size(), 1))) {
      sentence.replace(at, stored.size(), shown);
    }
  }
}

}  // namespace

std::string short_value(std::string_view value) {
  constexpr std::uint64_t least_power_of_two = 1U << 16U;
  constexpr std::uint64_t million = 1'000'000;
  constexpr std::uint64_t largest_exact_double = std::uint64_t{1} << 53U;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc{} || end != value.data() + value.size() || value.starts_with('0')) {
    return std::string(value);
  }
  if (number >= least_power_of_two && std::has_single_bit(number)) {
    return fmt::format("2^{}", std::countr_zero(number));
  }
  if (number < million || number > largest_exact_double) {
    return std::string(value);
  }
  return value.starts_with('1') && value.find_first_not_of('0', 1) == std::string_view::npos
             ? fmt::format("10^{}", value.size() - 1)
             : grouped_digits(static_cast<double>(number));
}

std::string short_name(std::string_view name) {
  // A metric's row is its benchmark's name and " [counter]".
  const std::size_t counter = name.ends_with(']') ? name.rfind(" [") : std::string_view::npos;
  const std::string_view path = name.substr(0, counter);
  std::size_t slash = path.find('/');
  std::string shown(path.substr(0, slash));
  while (slash != std::string_view::npos) {
    const std::size_t next = path.find('/', slash + 1);
    const std::string_view part = path.substr(slash, next - slash);
    if (part != "/manual_time" && part != "/real_time") {
      const std::size_t value = part.find_last_of("/:=") + 1;
      shown += part.substr(0, value);
      shown += short_value(part.substr(value));
    }
    slash = next;
  }
  return shown += name.substr(path.size());
}

ShortNames short_names(const std::set<std::string>& stored) {
  ShortNames names;
  std::map<std::string, int> uses;
  for (const std::string& name : stored) {
    ++uses[names[name] = short_name(name)];
  }
  for (auto& [name, shown] : names) {
    if (uses[shown] > 1) {
      shown = name;
    }
  }
  return names;
}

ShortNames short_names(const History& history) {
  std::set<std::string> stored;
  for (const LevelChange& change : history.changes) {
    stored.insert(change.name);
  }
  for (const Trend& trend : history.trends) {
    stored.insert(trend.name);
  }
  return short_names(stored);
}

Verdict with_short_names(Verdict verdict) {
  const ShortNames names = short_names_of(verdict);
  for (RowVerdict& row : verdict.benchmarks) {
    shorten(row.name, names);
  }
  for (Reason& note : verdict.notes) {
    if (note.code == Why::plain) {
      shorten_within(std::get<std::string>(note.values.front()), names);
    }
  }
  shorten_within(verdict.headline, names);
  return verdict;
}

}  // namespace gpugate::render
