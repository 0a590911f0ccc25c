#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "judge/constants.hpp"
#include "judge/rows/disturbance.hpp"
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
    return {why::disturbed(std::string(other_process)), explains, slower};
  }
  if (!conditions.interleaved && (slower ? shift : -shift) > largest_shift) {
    return {why::disturbed(std::string(control_moved)), explains, slower};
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
  if (const std::string& cause =
          pair.head.disturbance.empty() ? pair.base.disturbance : pair.head.disturbance;
      !cause.empty()) {
    return {why::disturbed(cause), largest_shift,
            !base_is_stored || !pair.head.disturbance.empty()};
  }
  if (slower && conditions.other_optimization) {
    return {plain("slower, but only one side was built with optimisation"), largest_shift};
  }
  if (slower && conditions.one_side_in_turns) {
    return {plain("slower, but one side was timed in turns and the other by itself, which can move "
                  "a graph's time",
                  "check it with --against, or let \"gpugate baseline record\" measure"),
            largest_shift};
  }
  if (slower && base_is_stored && !conditions.toolchain.empty()) {
    return {plain(fmt::format("slower, but {} since the baseline", conditions.toolchain),
                  "check it with --against, then record the baseline again"),
            largest_shift};
  }
  if (pair.base.error != nullptr) {
    return {why::base_error(message_of(*pair.base.error))};
  }
  const Row* const skipped = pair.head.skipped;
  if (skipped != nullptr && skipped->status == RowStatus::skipped && pair.base.skipped == nullptr) {
    return {plain(fmt::format("the base always ran it, but the head skipped it at times: {}",
                              message_of(*skipped)))};
  }
  return {};
}

}  // namespace gpugate::judge
