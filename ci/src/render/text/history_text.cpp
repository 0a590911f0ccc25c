#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "model/statistics.hpp"
#include "render/text/columns.hpp"
#include "render/text/text.hpp"
#include "render/wording/figures.hpp"
#include "render/wording/reason_text.hpp"
#include "render/wording/short_names.hpp"
#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

std::string change_place(const LevelChange& change, bool name_machine) {
  std::string place = change.kind == ChangeKind::drift
                          ? fmt::format("drift from {} to {}", change.at, change.until)
                          : "step at " + change.at;
  place += name_machine ? " on " + change.machine : "";
  return change.note.empty() ? place : place + ": " + text_of(change.note);
}

std::string change_line(const LevelChange& change, const std::string& name) {
  const auto [size, low, high] = shown_change(change);
  return wrapped(
      fmt::format("  {:<6} {:>7}  ", outcome_word(change), clipped(change_text(*size), 12)),
      change.metric && change.metric->exact
          ? name
          : fmt::format("{}  (interval {} to {})", name, change_text(*low), change_text(*high)));
}

}  // namespace

std::string history_text(const History& history) {
  std::set<std::string_view> machines;
  std::set<std::string_view> commits;
  std::set<std::string_view> names;
  std::set<std::string_view> judged;
  std::vector<double> steps;
  for (const Trend& trend : history.trends) {
    machines.insert(trend.machine);
    commits.insert(trend.commits.begin(), trend.commits.end());
    if (!trend.metric) {
      names.insert(trend.name);
    }
    if (!trend.metric && trend.detectable) {
      judged.insert(trend.name);
      steps.push_back(*trend.detectable);
    }
  }
  const ShortNames shown = short_names(history);
  std::vector<std::string> places;
  std::map<std::string, std::string> lines_at;
  for (const LevelChange& change : history.changes) {
    const std::string place = change_place(change, machines.size() > 1);
    if (!lines_at.contains(place)) {
      places.push_back(place);
    }
    lines_at[place] += change_line(change, shown.at(change.name));
  }
  std::string text;
  for (const std::string& place : places) {
    text += wrapped("", place) + lines_at[place] + "\n";
  }
  for (const Reason& note : history.notes) {
    text += wrapped("note: ", text_of(note));
  }
  const std::string span = fmt::format("{} over {}", count_text(names.size(), "benchmark"),
                                       count_text(commits.size(), "commit"));
  if (steps.empty() && history.changes.empty()) {
    return text + wrapped("", fmt::format("Nothing was judged in {}: each side of a step needs "
                                          "three comparable processes.",
                                          span));
  }
  if (!steps.empty()) {
    text += wrapped(
        "", fmt::format("{} of {} judged. A lasting step of {} would show in half of those, and "
                        "one of {} in all.",
                        grouped_digits(judged.size()), grouped_digits(names.size()),
                        percent_text(median(steps)), percent_text(std::ranges::max(steps))));
  }
  return text + fmt::format("{} in {}.\n",
                            history.changes.empty() ? "No change"
                                                    : count_text(history.changes.size(), "change"),
                            span);
}

}  // namespace gpugate::render
