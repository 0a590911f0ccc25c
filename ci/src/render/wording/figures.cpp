#include "render/wording/figures.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

ShownChange of_the_value(ShownChange of_cost, Better better) {
  if (better == Better::lower) {
    return of_cost;
  }
  const auto turned = [&](const std::optional<double>& change) {
    return change ? std::optional(change_of_value(*change, better)) : std::nullopt;
  };
  return {turned(of_cost.change), turned(of_cost.high), turned(of_cost.low)};
}

std::string side_text(const RowVerdict& row, const std::optional<double>& seconds,
                      std::optional<double> MetricValues::*side) {
  if (!row.metric) {
    return known_text(seconds, duration_text);
  }
  const std::optional<double> value = (*row.metric).*side;
  return is_known(value) ? value_text(*value, row.metric->of) : "";
}

// Whether, of all ways to set a process of the head against one of the base, nine in ten show the
// head slower by `change`. Noise alone does that to one row in 60 with 5 processes a side, and to
// one in 1,300 with 10. Fewer than three processes show nothing.
bool sides_lie_apart(const RowVerdict& row, double change) {
  constexpr double least_share = 0.9;
  constexpr std::size_t fewest_processes = 3;
  const auto& base = row.base_process_seconds;
  const auto& head = row.head_process_seconds;
  std::ptrdiff_t slower = 0;
  for (const double before : base) {
    slower += std::ranges::count_if(head, [&](double now) { return now > before * (1 + change); });
  }
  return std::min(base.size(), head.size()) >= fewest_processes &&
         static_cast<double>(slower) >=
             least_share * static_cast<double>(base.size() * head.size());
}

}  // namespace

bool is_known(const std::optional<double>& number) { return number && std::isfinite(*number); }

std::string known_text(const std::optional<double>& number, std::string (*text)(double)) {
  return is_known(number) ? text(*number) : "";
}

ShownChange shown_change(const RowVerdict& row) {
  return of_the_value({row.change, row.low, row.high},
                      row.metric ? row.metric->of.better : Better::lower);
}

ShownChange shown_change(const LevelChange& change) {
  return of_the_value({change.change, change.low, change.high},
                      change.metric ? change.metric->better : Better::lower);
}

std::string value_text(double value, const Metric& metric) {
  return metric.unit == "bytes"     ? bytes_text(value)
         : metric.unit == "seconds" ? duration_text(value)
                                    : amount_text(value, metric.unit);
}

std::string base_text(const RowVerdict& row) {
  return side_text(row, row.base_seconds, &MetricValues::base);
}

std::string head_text(const RowVerdict& row) {
  return side_text(row, row.head_seconds, &MetricValues::head);
}

std::string rate_text(const RowVerdict& row) {
  if (!(row.head_seconds > 0)) {
    return "";
  }
  return row.flops   ? amount_text(*row.flops / *row.head_seconds, "FLOP/s")
         : row.items ? amount_text(*row.items / *row.head_seconds, "items/s")
         : row.bytes ? amount_text(*row.bytes / *row.head_seconds / 1e9, "GB/s")
                     : "";
}

std::string_view outcome_word(RowOutcome outcome, bool is_metric) {
  if (is_metric && (outcome == RowOutcome::slower || outcome == RowOutcome::faster)) {
    return outcome == RowOutcome::slower ? "worse" : "better";
  }
  return to_string(outcome);
}

std::string_view outcome_word(const RowVerdict& row) {
  return outcome_word(row.verdict, row.metric.has_value());
}

std::string_view outcome_word(const LevelChange& change) {
  return outcome_word(change.change > 0 ? RowOutcome::slower : RowOutcome::faster,
                      change.metric.has_value());
}

bool looks_slower(const RowVerdict& row) {
  if (row.verdict != RowOutcome::inconclusive) {
    return false;
  }
  const Why why = row.reason.code;
  return why == Why::unconfirmed || (why == Why::mean_time && row.change > row.threshold) ||
         (row.change > row.threshold &&
          (row.low > 0 || sides_lie_apart(row, row.threshold + row.allowance)));
}

bool is_mere_noise(const RowVerdict& row) {
  return row.verdict == RowOutcome::inconclusive && row.low <= 0 && row.high >= row.blind_limit &&
         is_known(row.low) && is_known(row.high) && !looks_slower(row);
}

bool is_quiet_metric(const RowVerdict& row) {
  return row.metric && (row.verdict == RowOutcome::added ||
                        (row.verdict == RowOutcome::same &&
                         (is_elapsed_time(row.metric->of) || (row.low == 0 && row.high == 0))));
}

}  // namespace gpugate::render
