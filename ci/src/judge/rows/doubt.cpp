#include "judge/rows/doubt.hpp"

#include <algorithm>
#include <cmath>

#include "judge/constants.hpp"
#include "judge/rows/row_judgement.hpp"

namespace gpugate::judge {
namespace {

bool shared_the_card(const SideRow& side) {
  return std::ranges::any_of(side.observations,
                             [](const Observation& one) { return one.row->other_processes > 0; });
}

// Another process on the card matters only where it may have slowed one side and not the other. A
// steady control shows that it was idle, and one that moved far shows it even in a container, where
// no process can be listed.
Doubt doubt_of_the_card(bool slower, const RowPair& pair, const Conditions& conditions) {
  const double shift = conditions.control_shift.value_or(0);
  if (conditions.control_shift && std::abs(shift) <= control_tolerance) {
    return {};
  }
  const bool in_base = shared_the_card(pair.base);
  const bool in_head = shared_the_card(pair.head);
  const bool alike = conditions.interleaved && in_base && in_head;
  const double explains = largest_shift + std::max(shift, 0.0);
  if (!alike && (slower ? in_head : in_base)) {
    return {because(Why::disturbed, because(Why::other_process)), explains, slower};
  }
  if (!conditions.interleaved && (slower ? shift : -shift) > largest_shift) {
    return {because(Why::disturbed, because(Why::control_strayed)), explains, slower};
  }
  return {};
}

}  // namespace

Doubt doubt_of(RowOutcome outcome, const RowPair& pair, const Conditions& conditions,
               bool base_is_stored) {
  const bool slower = outcome == RowOutcome::slower;
  if (Doubt doubt = doubt_of_the_card(slower, pair, conditions); !doubt.reason.empty()) {
    return doubt;
  }
  if (const Reason& cause =
          pair.head.disturbance.empty() ? pair.base.disturbance : pair.head.disturbance;
      !cause.empty()) {
    return {because(Why::disturbed, cause), largest_shift,
            !base_is_stored || !pair.head.disturbance.empty()};
  }
  if (slower && conditions.other_optimization) {
    return {because(Why::one_side_optimized), largest_shift};
  }
  if (slower && conditions.one_side_in_turns) {
    return {because(Why::one_side_in_turns), largest_shift};
  }
  if (slower && base_is_stored && !conditions.toolchain.empty()) {
    return {because(Why::toolchain_changed, conditions.toolchain), largest_shift};
  }
  if (pair.base.error != nullptr) {
    return {because(Why::base_error, message_of(*pair.base.error))};
  }
  const Row* const skipped = pair.head.skipped;
  if (skipped != nullptr && skipped->status == RowStatus::skipped && pair.base.skipped == nullptr) {
    return {because(Why::skipped_at_times, message_of(*skipped))};
  }
  return {};
}

}  // namespace gpugate::judge
