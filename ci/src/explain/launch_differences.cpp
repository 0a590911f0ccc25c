#include <fmt/format.h>
#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "explain/cause.hpp"
#include "support/kernel_name.hpp"
#include "support/quantities.hpp"

namespace gpugate::explain {
namespace {

std::string shape_text(const Extent& extent) {
  if (extent[2] != 1) {
    return fmt::format("{}x{}x{}", extent[0], extent[1], extent[2]);
  }
  return extent[1] == 1 ? fmt::format("{}", extent[0]) : fmt::format("{}x{}", extent[0], extent[1]);
}

std::string occupancy_change(const KernelLaunches& base, const KernelLaunches& head) {
  if (!base.occupancy || !head.occupancy || *head.occupancy > *base.occupancy - 0.005) {
    return {};
  }
  return fmt::format(", and occupancy fell from {:.0f}% to {:.0f}%", *base.occupancy * 100,
                     *head.occupancy * 100);
}

void compare_amounts(const KernelUse& base, const KernelUse& head, bool other_code, Causes& found) {
  const bool same_block = base.main->block == head.main->block;
  // More blocks of the same code are a prime suspect. The words claim no more work, since a
  // grid-stride loop spreads the same work over any grid.
  const bool more_work = same_block && !other_code && head.blocks > base.blocks;
  const std::string blocks = fmt::format("from {} to {} blocks ({})", grouped_digits(base.blocks),
                                         grouped_digits(head.blocks),
                                         change_text(head.blocks / std::max(base.blocks, 1.0) - 1));
  if (head.launches != base.launches) {
    found.push_back({head.launches > base.launches ? CauseKind::more_work : CauseKind::grid,
                     fmt::format("launches went from {} to {}{}", base.launches, head.launches,
                                 head.blocks == base.blocks ? "" : ", and their grids " + blocks)});
  } else if (same_block && head.blocks != base.blocks) {
    found.push_back(
        {more_work ? CauseKind::more_work : CauseKind::grid,
         fmt::format("the grid {} {}", head.blocks > base.blocks ? "grew" : "shrank", blocks)});
  } else if (same_block && base.main->grid != head.main->grid) {
    found.push_back(
        {CauseKind::grid, fmt::format("the grid went from {} to {} blocks",
                                      shape_text(base.main->grid), shape_text(head.main->grid))});
  }
}

void compare_resources(const KernelLaunches& base, const KernelLaunches& head, bool other_code,
                       Causes& found) {
  std::string occupancy = occupancy_change(base, head);  // said once, with its likeliest reason
  if (base.block != head.block) {
    // Other code often has a block size of its own, which is a lesser suspect if it costs no warps.
    const auto kind =
        other_code && occupancy.empty() ? CauseKind::resources : CauseKind::block_size;
    found.push_back(
        {kind, fmt::format("block size went from {} to {} threads{}", shape_text(base.block),
                           shape_text(head.block), std::exchange(occupancy, {}))});
  }
  if (base.shared_bytes != head.shared_bytes) {
    found.push_back(
        {CauseKind::resources,
         fmt::format("shared memory went from {} to {} bytes a block{}", base.shared_bytes,
                     head.shared_bytes,
                     head.shared_bytes > base.shared_bytes ? std::exchange(occupancy, {}) : "")});
  }
  if (base.registers != head.registers) {
    found.push_back({CauseKind::resources, fmt::format("registers went from {} to {} a thread{}",
                                                       base.registers, head.registers, occupancy)});
  }
}

Causes compare_kernel(const KernelUse& base, const KernelUse& head) {
  const bool has_code = base.code != nullptr && head.code != nullptr;
  const bool renamed = base.main->name != head.main->name;
  const bool other_code = has_code ? base.code->hash != head.code->hash
                                   : renamed || base.main->registers != head.main->registers;
  Causes found = has_code ? code_differences(*base.code, *head.code) : Causes{};
  compare_resources(*base.main, *head.main, other_code, found);
  compare_amounts(base, head, other_code, found);
  std::ranges::move(hardware_differences(base, head), std::back_inserter(found));
  return found;
}

void name_replacement(const KernelUse& base, const KernelUse& head, Causes& found) {
  const bool same_code =
      base.code != nullptr && head.code != nullptr && base.code->hash == head.code->hash;
  if (base.main->name == head.main->name || same_code) {
    return;
  }
  const std::string before = short_kernel_name(base.main->name);
  const std::string now = short_kernel_name(head.main->name);
  found.push_back({CauseKind::other_kernel,
                   before == now ? fmt::format("another variant of {} runs", now)
                                 : fmt::format("{} runs in place of {}", now, before)});
}

std::string names_text(const std::vector<KernelUse>& uses) {
  std::vector<std::string> names;
  std::ranges::transform(uses, std::back_inserter(names),
                         [](const KernelUse& use) { return short_kernel_name(use.main->name); });
  return list_text(names);
}

}  // namespace

Causes launch_differences(const KernelPairing& pairing) {
  const bool several = pairing.pairs.size() + pairing.added.size() > 1;
  Causes found;
  for (const auto& [before, now] : pairing.pairs) {
    for (auto& difference : compare_kernel(before, now)) {
      difference.text.insert(0, several ? short_kernel_name(now.main->name) + ": " : "");
      found.push_back(std::move(difference));
    }
    name_replacement(before, now, found);
  }
  if (!pairing.added.empty()) {
    found.push_back({CauseKind::more_work, fmt::format("{}it now launches {}",
                                                       pairing.dropped.empty() ? "more work: " : "",
                                                       names_text(pairing.added))});
  }
  if (!pairing.dropped.empty()) {
    found.push_back(
        {CauseKind::other_kernel, "it no longer launches " + names_text(pairing.dropped)});
  }
  return found;
}

}  // namespace gpugate::explain
