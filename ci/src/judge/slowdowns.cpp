#include "judge/slowdowns.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <variant>

#include "judge/constants.hpp"

namespace gpugate::judge {
namespace {

Why finding_of(const Reason& reason) {
  const bool wraps = reason.code == Why::beyond_accepted && !reason.values.empty();
  const auto* const inner = wraps ? std::get_if<Reasons>(&reason.values.front()) : nullptr;
  return inner == nullptr || inner->empty() ? reason.code : inner->front().code;
}

AcceptedRow naming(const RowVerdict& row) {
  return {.name = row.benchmark(),
          .metric = row.metric ? row.metric->of.counter : "",
          .machine = row.machine};
}

}  // namespace

bool shows_slowdown(const RowVerdict& row) {
  const Why finding = finding_of(row.reason);
  const bool is_suspect = row.verdict == RowOutcome::inconclusive &&
                          (finding == Why::unconfirmed || finding == Why::unclear_slowdown);
  return (row.verdict == RowOutcome::slower || is_suspect) &&
         row.change > (row.accepted ? row.accepted->measured : 0) && std::isfinite(*row.change);
}

std::vector<AcceptedRow> slowdowns_of(const std::vector<const RowVerdict*>& rows,
                                      const Verdict& verdict) {
  std::vector<AcceptedRow> slowdowns;
  std::set<std::string_view> names;
  for (const RowVerdict* row : rows) {
    const double known = row->accepted ? row->accepted->measured : 0;
    AcceptedRow& slowdown = slowdowns.emplace_back(naming(*row));
    slowdown.measured = change_beyond(*row->change, known);
    const double most = slowdown.measured * (1 + most_accepted_room);
    slowdown.up_to =
        row->high ? std::clamp(change_beyond(*row->high, known), slowdown.measured, most) : most;
    names.insert(row->name);
  }
  // A class of machine that did not slow down must not take the size of one that did.
  for (const RowVerdict& row : verdict.benchmarks) {
    if (names.contains(row.name) && was_judged(row.verdict) && !blocks(row.verdict)) {
      slowdowns.push_back(naming(row));
    }
  }
  return slowdowns;
}

}  // namespace gpugate::judge
