#include <fmt/ranges.h>
#include <algorithm>
#include <cstddef>
#include <vector>

#include "render/wording/figures.hpp"
#include "render/wording/grouping.hpp"
#include "render/wording/reason_text.hpp"
#include "render/wording/reason_values.hpp"
#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

// The gate stops at the first slowdowns that it confirms, which may be few of many.
std::string suspects_text(const Verdict& verdict) {
  const auto count =
      static_cast<std::size_t>(std::ranges::count_if(verdict.benchmarks, looks_slower));
  const bool is_the_subject = verdict.headline.code == Why::rows_undecided &&
                              ReasonValues({&verdict.headline}).number(1) == 1;
  if (count == 0 || is_the_subject) {
    return "";
  }
  const bool has_slower =
      std::ranges::count(verdict.benchmarks, RowOutcome::slower, &RowVerdict::verdict) > 0;
  return fmt::format("; {}{} slower, but {} not confirmed",
                     grouped_digits(count) + (has_slower ? " more " : " "),
                     count == 1 ? "looks" : "look", count == 1 ? "is" : "are");
}

}  // namespace

std::string headline_of(const Verdict& verdict) {
  if (verdict.headline.empty() || verdict.headline.code == Why::verbatim) {
    return text_of(verdict.headline);
  }
  std::vector<std::string> counts;
  for (const bool of_metrics : {false, true}) {
    for (const RowOutcome outcome : reading_order) {
      std::string name(outcome == RowOutcome::error ? "in error"
                                                    : outcome_word(outcome, of_metrics));
      std::ranges::replace(name, '_', ' ');
      if (const auto count = std::ranges::count_if(verdict.benchmarks, [&](const RowVerdict& row) {
            return row.verdict == outcome && row.metric.has_value() == of_metrics;
          })) {
        counts.push_back((of_metrics ? count_text(count, "metric") : grouped_digits(count)) + ' ' +
                         name);
      }
    }
  }
  return text_of(verdict.headline) + suspects_text(verdict) +
         (counts.empty() ? "." : fmt::format(" ({}).", fmt::join(counts, ", "))) +
         (verdict.config_changes.empty() ? "" : fmt::format(" {}.", config_heading));
}

}  // namespace gpugate::render
