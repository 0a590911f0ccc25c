#include "judge/rows/pairing.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "judge/constants.hpp"
#include "judge/rows/disturbance.hpp"

namespace gpugate::judge {
namespace {

void leave_out_disturbed(SideRow& row, const Side& side, const Disturbances& disturbances) {
  const auto disturbance = [&](const Observation& observation) {
    return disturbances[static_cast<std::size_t>(observation.process - side.processes.data())];
  };
  std::size_t quiet = 0;
  for (const Observation& observation : row.observations) {
    if (disturbance(observation).empty()) {
      ++quiet;
    } else {
      row.disturbance = disturbance(observation);
    }
  }
  if (quiet >= enough_quiet_processes) {
    row.disturbance.clear();
    std::erase_if(row.observations, [&](const auto& one) { return !disturbance(one).empty(); });
  }
}

using Places = std::unordered_map<std::string, std::size_t>;

// The pair that carries each former name on. A stored row that several of the head's were merged
// into holds their median, so the middle one stands for it.
Places heirs_in(const std::vector<RowPair>& pairs, bool base_is_stored) {
  std::unordered_map<std::string, std::vector<std::pair<double, std::size_t>>> claims;
  for (std::size_t place = 0; place < pairs.size(); ++place) {
    const SideRow& row = pairs[place].head;
    for (const std::string& former : row.former_names) {
      claims[former].emplace_back(row.measured() ? row.observations.front().seconds : 0, place);
    }
  }
  Places heirs;
  for (auto& [former, claimants] : claims) {
    std::ranges::sort(claimants);
    if (claimants.size() == 1 || base_is_stored) {
      heirs[former] = claimants[(claimants.size() - 1) / 2].second;
    }
  }
  return heirs;
}

}  // namespace

std::vector<SideRow> rows_of(const Side& side) {
  std::vector<SideRow> rows;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Process& process : side.processes) {
    for (const Row& row : process.rows) {
      const auto [position, is_new] = positions.try_emplace(row.name, rows.size());
      if (is_new) {
        rows.push_back({.name = row.name, .former_names = row.former_names});
      }
      SideRow& gathered = rows[position->second];
      if (row.status == RowStatus::measured && !row.repetition_seconds.empty()) {
        gathered.observations.push_back(observe(process, row));
      } else if (row.status == RowStatus::skipped || row.status == RowStatus::switched_off) {
        gathered.skipped = &row;
      } else if (gathered.error == nullptr) {
        gathered.error = &row;
      }
    }
  }
  const Disturbances disturbances = process_disturbances(side);
  for (SideRow& row : rows) {
    leave_out_disturbed(row, side, disturbances);
  }
  return rows;
}

std::vector<RowPair> pair_rows(std::vector<SideRow> base, std::vector<SideRow> head,
                               const Policy& policy, bool base_is_stored) {
  std::vector<RowPair> pairs;
  Places positions;
  for (SideRow& row : head) {
    positions.emplace(row.name, pairs.size());
    pairs.push_back({.name = row.name, .head = std::move(row)});
  }
  // A name that both sides hold pairs with itself, so a rename can stay listed once it has landed.
  std::vector<SideRow> others;
  for (SideRow& row : base) {
    if (const auto found = positions.find(row.name); found != positions.end()) {
      pairs[found->second].base = std::move(row);
    } else {
      others.push_back(std::move(row));
    }
  }
  const auto is_known = [&](const std::string& name) { return positions.contains(name); };
  positions.merge(heirs_in(pairs, base_is_stored));
  for (SideRow& row : others) {
    std::string name = name_after_renames(row.name, policy.renames, is_known);
    for (const std::string& former : row.former_names) {
      if (std::string next = name_after_renames(former, policy.renames);
          next != former && !is_known(name) && is_known(next)) {
        name = std::move(next);
      }
    }
    const auto [found, is_new] = positions.try_emplace(name, pairs.size());
    if (!is_new && pairs[found->second].base.absent()) {
      pairs[found->second].base = std::move(row);
    } else {
      pairs.push_back({.name = is_new ? std::move(name) : row.name, .base = std::move(row)});
    }
  }
  return pairs;
}

}  // namespace gpugate::judge
