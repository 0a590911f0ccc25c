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

std::string acceptance_text(const Acceptance& acceptance, std::string_view shown_file) {
  constexpr std::size_t most_rows = 20;
  std::vector<AcceptedRow> rows = acceptance.rows;
  std::erase_if(rows, [](const AcceptedRow& row) { return row.compared && row.up_to == 0; });
  std::ranges::stable_sort(rows, std::greater{}, &AcceptedRow::measured);
  std::set<std::string> stored;
  for (const AcceptedRow& row : rows) {
    stored.insert(row.name);
  }
  const ShortNames shown = short_names(stored);
  std::string text = fmt::format("Accepted {}:\n", count_text(rows.size(), "slowdown"));
  for (const AcceptedRow& row : rows | std::views::take(most_rows)) {
    text += wrapped(row.compared ? fmt::format("  {:>7}, up to {:>7}  ", percent_text(row.measured),
                                               percent_text(row.up_to))
                                 : fmt::format("  {:>22}  ", "not compared"),
                    shown.at(row.name) + (row.metric.empty() ? "" : " [" + row.metric + ']') +
                        (row.machine.empty() ? "" : " on " + row.machine));
  }
  if (rows.size() > most_rows) {
    text += fmt::format("  and {}\n", count_text(rows.size() - most_rows, "smaller one"));
  }
  return text + fmt::format("Commit this file with the change:\n  {}\n", printable(shown_file));
}

}  // namespace gpugate::render
