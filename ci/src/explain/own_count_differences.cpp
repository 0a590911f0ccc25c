#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explain/cause.hpp"
#include "model/statistics.hpp"
#include "support/quantities.hpp"

namespace gpugate::explain {
namespace {

struct OwnCount {
  std::optional<double> Row::*member;
  const char* counter;
  std::string_view words;
  std::string_view symbol;
};

constexpr std::array<OwnCount, 3> own_counts{{{&Row::bytes, "bytes", "bytes", "B"},
                                              {&Row::flops, "flops", "FLOPs", "FLOP"},
                                              {&Row::items, "items", "items", ""}}};

// Google Benchmark's rates are of CPU time, which a row does not hold, unless its name says not.
std::optional<double> count_in(const Row& row, const OwnCount& count) {
  if (const auto stated = row.*count.member ? row.*count.member : counter_of(row, count.counter)) {
    return stated;
  }
  const auto rate = counter_of(row, count.counter + std::string("_per_second"));
  const bool is_of_its_time =
      row.name.ends_with("/real_time") || row.name.ends_with("/manual_time");
  return rate && is_of_its_time ? std::optional(*rate * median_seconds(row)) : std::nullopt;
}

std::vector<double> counts_in(const std::vector<const Row*>& rows, const OwnCount& count) {
  std::vector<double> values;
  for (const Row* row : rows) {
    if (const auto value = count_in(*row, count); value > 0 && std::isfinite(*value)) {
      values.push_back(*value);
    }
  }
  return values;
}

// "1 MB", "512 B", "2.5 k"
std::string with_symbol(double value, std::string_view symbol) {
  const std::string text = amount_text(value, "");
  const bool needs_space = !symbol.empty() && text.find(' ') == std::string::npos;
  return fmt::format("{}{}{}", text, needs_space ? " " : "", symbol);
}

}  // namespace

Causes own_count_differences(const std::vector<const Row*>& base,
                             const std::vector<const Row*>& head) {
  constexpr double least_growth = 0.002;  // which four digits show
  Causes found;
  for (const OwnCount& count : own_counts) {
    const auto before = counts_in(base, count);
    const auto now = counts_in(head, count);
    // A count may vary from process to process, so the two sides must not overlap.
    if (before.empty() || now.empty() ||
        std::ranges::min(now) < std::ranges::max(before) * (1 + least_growth)) {
      continue;
    }
    const double growth = median(now) / median(before) - 1;
    found.push_back({CauseKind::own_count,
                     fmt::format("more work: the {} of an iteration went from {} to {} ({})",
                                 count.words, with_symbol(median(before), count.symbol),
                                 with_symbol(median(now), count.symbol), change_text(growth)),
                     growth});
  }
  return found;
}

}  // namespace gpugate::explain
