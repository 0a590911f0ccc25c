#include "outputs/reasons.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

#include "outputs/digest.hpp"
#include "storage/text.hpp"

namespace gpugate {
namespace {

// Each figure stands after the words of the same place; the last words have none.
struct SplitReason {
  std::vector<std::string_view> words;
  std::vector<std::string_view> figures;
};

SplitReason split_at_percentages(std::string_view reason) {
  SplitReason split;
  std::size_t start = 0;
  for (std::size_t sign = reason.find('%', 1); sign != std::string_view::npos;
       sign = reason.find('%', sign + 1)) {
    const std::size_t figure = reason.find_last_not_of("0123456789.", sign - 1) + 1;
    split.words.push_back(reason.substr(start, figure - start));
    split.figures.push_back(reason.substr(figure, sign - figure));
    start = sign;
  }
  split.words.push_back(reason.substr(start));
  return split;
}

std::string joined_with_ranges(const std::vector<SplitReason>& reasons) {
  const SplitReason& first = reasons.front();
  std::string text;
  for (std::size_t place = 0; place < first.figures.size(); ++place) {
    const auto [low, high] = std::ranges::minmax_element(reasons, {}, [&](const SplitReason& each) {
      return parse_number(each.figures[place]).value_or(0);
    });
    text.append(first.words[place]).append(low->figures[place]);
    if (high->figures[place] != low->figures[place]) {
      text.append("–").append(high->figures[place]);
    }
  }
  text += first.words.back();
  return text.empty() ? "no reason given" : text;
}

}  // namespace

std::vector<ReasonGroup> group_by_reason(const Verdict& verdict) {
  std::vector<ReasonGroup> groups;
  std::vector<std::vector<SplitReason>> reasons;
  std::map<std::pair<RowOutcome, std::vector<std::string_view>>, std::size_t> places;
  for (const RowVerdict* row : in_reading_order(verdict)) {
    const bool judged = row->verdict == RowOutcome::same || row->verdict == RowOutcome::faster;
    if (blocks(*row) || judged || (row->reason.empty() && row->verdict != RowOutcome::skipped)) {
      continue;
    }
    SplitReason split = split_at_percentages(row->reason);
    const auto [place, is_new] = places.try_emplace({row->verdict, split.words}, groups.size());
    if (is_new) {
      groups.push_back({.verdict = row->verdict});
      reasons.emplace_back();
    }
    groups[place->second].titles.push_back(row_title(verdict, *row));
    reasons[place->second].push_back(std::move(split));
  }
  for (std::size_t place = 0; place < groups.size(); ++place) {
    groups[place].reason = joined_with_ranges(reasons[place]);
  }
  return groups;
}

}  // namespace gpugate
