#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <functional>
#include <ranges>
#include <set>
#include <vector>

#include "render/text/columns.hpp"
#include "render/text/text.hpp"
#include "render/wording/short_names.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {

Sentence acceptance_sentence(Why code, const ReasonValues& values) {
  constexpr std::size_t every_reason = 100;
  constexpr const char* if_meant = "if the slowdown is meant, it can be accepted for this change";
  switch (code) {
    case Why::accepted:
      return {
          fmt::format("accepted up to {}: {}", values.percent(0), values.text(1, every_reason))};
    case Why::beyond_accepted:
      return {fmt::format("{} is accepted ({}), and beyond that: {}", values.percent(1),
                          values.text(2), values.sentence(0).finding),
              values.sentence(0).advice};
    case Why::acceptance_used:
      return {values.in("{} accepts a slowdown: {}")};
    case Why::acceptances_unplaced:
      return {fmt::format("{} did not count, as the base names no commit that this clone has",
                          values.count(0, "accepted slowdown")),
              R"(fetch that commit, or name it with "compare --base-commit")"};
    case Why::how_to_accept:
      return {if_meant, "to write the file that says so", values.text(0)};
    case Why::how_to_accept_from_ci:
      return {if_meant, "download verdict.json from this job's report and, in your checkout",
              values.text(0)};
    case Why::how_to_accept_results:
      return {if_meant,
              "from then on, give compare your --config (and --base-commit, if the results name no "
              "commit). To accept the verdict that --out saves",
              values.text(0)};
    case Why::waived_as_in_base:
      return {values.in("the base already had the waiver of {}, so this slowdown comes on top of "
                        "any that it let in before"),
              R"("gpugate accept" holds for one change only)"};
    case Why::step_accepted:
      return {"accepted: " + values.text(0, every_reason)};
    case Why::step_beyond_accepted:
      return {"more than was accepted: " + values.text(0, every_reason)};
    default:
      return {};
  }
}

std::string acceptance_text(const Acceptance& acceptance, std::string_view shown_file) {
  constexpr std::size_t most_rows = 20;
  std::vector<AcceptedRow> rows = acceptance.rows;
  std::erase_if(rows, [](const AcceptedRow& row) { return row.up_to == 0; });
  std::ranges::stable_sort(rows, std::greater{}, &AcceptedRow::measured);
  std::set<std::string> stored;
  for (const AcceptedRow& row : rows) {
    stored.insert(row.name);
  }
  const ShortNames shown = short_names(stored);
  std::string text = fmt::format("Accepted {}:\n", count_text(rows.size(), "slowdown"));
  for (const AcceptedRow& row : rows | std::views::take(most_rows)) {
    text += wrapped(
        fmt::format("  {:>7}, up to {:>7}  ", percent_text(row.measured), percent_text(row.up_to)),
        shown.at(row.name) + (row.metric.empty() ? "" : " [" + row.metric + ']') +
            (row.machine.empty() ? "" : " on " + row.machine));
  }
  if (rows.size() > most_rows) {
    text += fmt::format("  and {}\n", count_text(rows.size() - most_rows, "smaller one"));
  }
  return text + fmt::format("Commit this file with the change:\n  {}\n", printable(shown_file));
}

}  // namespace gpugate::render
