#include "judge/accepted_rows.hpp"

#include <algorithm>
#include <cmath>

#include "judge/interval.hpp"

namespace gpugate::judge {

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

}  // namespace gpugate::judge
