#include "judge/policy/acceptances.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <variant>

#include "judge/constants.hpp"
#include "judge/statistics/interval.hpp"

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

AcceptedSize size_of(const Covers& covers) {
  AcceptedSize size;
  double measured = 0;
  double room = 0;
  for (const auto& [acceptance, row] : covers) {
    const double own = std::log1p(std::min(row->measured, row->up_to));
    measured += own;
    room = std::hypot(room, std::log1p(row->up_to) - own);
    size.ids.push_back(acceptance->id);
  }
  size.measured = change_of(measured);
  size.up_to = change_of(measured + room);
  return size;
}

Reasons reasons_of(const Covers& covers) {
  Reasons reasons;
  for (const Cover& cover : covers) {
    add_once(reasons, verbatim(cover.acceptance->reason));
  }
  return reasons;
}

AcceptedRows::AcceptedRows(const std::vector<Acceptance>& acceptances,
                           const std::vector<Rename>& renames, const std::set<std::string>& names,
                           std::string machine)
    : machine_(std::move(machine)) {
  const auto is_known = [&](const std::string& name) { return names.contains(name); };
  for (const Acceptance& acceptance : acceptances) {
    for (const AcceptedRow& row : acceptance.rows) {
      covers_[{name_after_renames(row.name, renames, is_known), row.metric}].push_back(
          {&acceptance, &row});
    }
  }
}

Covers AcceptedRows::of(const std::string& benchmark, const std::string& counter,
                        FormerNames former) const {
  const auto fit = [&](const Cover& cover) {
    return std::pair(cover.row->machine == machine_, cover.row->up_to);
  };
  std::vector<std::string> names(former.begin(), former.end());
  names.push_back(benchmark);
  Covers best;  // one for each acceptance
  for (const std::string& name : names) {
    const auto found = covers_.find({name, counter});
    for (const Cover& cover : found == covers_.end() ? Covers{} : found->second) {
      const auto rival = std::ranges::find(best, cover.acceptance, &Cover::acceptance);
      if (rival == best.end()) {
        best.push_back(cover);
      } else if (fit(cover) > fit(*rival)) {
        *rival = cover;
      }
    }
  }
  std::erase_if(best, [](const Cover& cover) { return cover.row->up_to <= 0; });
  return best;
}

Covers AcceptedRows::of(const RowVerdict& row) const {
  return of(row.benchmark(), row.metric ? row.metric->of.counter : "", {});
}

Covers AcceptedRows::of(const RowPair& pair, const std::string& counter) const {
  Covers covers = of(pair.name, counter, pair.head.former_names);
  std::erase_if(covers, [&](const Cover& cover) {
    const auto is_settled = [&](const std::string& name) {
      return cover.acceptance->settled.contains(name);
    };
    return is_settled(pair.base.name) || std::ranges::any_of(pair.base.former_names, is_settled);
  });
  return covers;
}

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
