#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace gpugate::inline model {

// Verdict files hold these names. render/reason_text.cpp words each, and so shows its values.
// clang-format off
#define GPUGATE_REASON_CODES(CODE) \
  /* No reason; somebody else's words; several reasons; one that holds in one place. */ \
  CODE(none) CODE(verbatim) CODE(list) CODE(in_place) \
  /* Of a row that both sides measured. */ \
  CODE(slower_by) CODE(faster_by) CODE(confirmed) CODE(unconfirmed) CODE(unclear_slowdown) \
  CODE(too_few_processes) CODE(too_noisy) CODE(machine_shifts) CODE(other_class) \
  CODE(other_card) CODE(disturbed) CODE(one_side_optimized) CODE(toolchain_changed) \
  CODE(other_timing) CODE(one_side_in_turns) CODE(skipped_at_times) CODE(same_build_noise) CODE(waived) \
  CODE(waiver_expired) CODE(waiver_exceeded) CODE(slow_at_times) CODE(too_large_to_pass) \
  CODE(stalls) \
  /* Of a metric. */ \
  CODE(worse_by) CODE(better_by) CODE(values_reach_zero) CODE(counter_not_in_base) \
  CODE(counter_missing) CODE(dead_metric) CODE(rows_worse) \
  /* Of slowdowns that are meant. */ \
  CODE(accepted) CODE(beyond_accepted) CODE(acceptance_used) CODE(acceptances_unplaced) \
  CODE(how_to_accept) CODE(how_to_accept_from_ci) CODE(how_to_accept_results) \
  CODE(waived_as_in_base) CODE(step_accepted) CODE(step_beyond_accepted) \
  /* Of any other row. */ \
  CODE(unexplained) CODE(base_error) CODE(not_in_base) CODE(skipped_in_base) CODE(removed) \
  CODE(skipped_in_head) CODE(renamed_away) CODE(missing) CODE(only_head_ran) \
  CODE(known_failure) CODE(other_failure) \
  /* Of the machine. */ \
  CODE(other_process) CODE(control_strayed) CODE(disturbed_processes) \
  CODE(field_differs) CODE(field_changed) CODE(card_shared) CODE(baseline_shared_card) \
  /* Of a run: what broke it. */ \
  CODE(build_failed) CODE(tests_failed) CODE(base_failed) CODE(row_in_error) \
  CODE(nothing_measured) CODE(empty_result) CODE(gpu_not_found) CODE(gpu_not_used) \
  CODE(empty_quick_set) CODE(empty_filter) CODE(filter_needs_full) CODE(shared_code) \
  CODE(stale_default) CODE(shared_module) CODE(stale_copy) \
  /* Of a run: doubts and notes. */ \
  CODE(base_not_built) CODE(base_not_listed) CODE(same_file) CODE(borrowed_config) \
  CODE(no_cpu_baseline) CODE(record_baseline) CODE(idle_shard) CODE(side_disturbed) \
  CODE(unoptimized) CODE(classes_differ) CODE(cards_differ) CODE(not_interleaved) \
  CODE(control_differs) CODE(toolchain_since_baseline) \
  CODE(toolchain_between_sides) CODE(lone_process) CODE(beats_baseline) CODE(dead_pattern) \
  CODE(expired_waiver) CODE(out_of_time) CODE(noisy_rows) CODE(never_reported) \
  CODE(namesakes_changed) CODE(nothing_to_share) CODE(unawaited_work) \
  /* Of the config, against the base's. */ \
  CODE(setting_added) CODE(setting_removed) CODE(setting_changed) CODE(settings_reordered) \
  CODE(rows_left_out) CODE(rows_let_through) \
  /* Of turns. */ \
  CODE(older_harness) CODE(not_side_by_side) CODE(crowded_rows) \
  /* Of the baseline's commit. */ \
  CODE(rebuilt) CODE(code_moved) CODE(machine_moved) CODE(not_rebuilt) CODE(rebuild_off) \
  CODE(no_commit) CODE(dirty_commit) CODE(commit_absent) CODE(commit_not_built) \
  CODE(other_commit) CODE(dirty_baseline) CODE(blunt_baseline) \
  /* Of the evidence. */ \
  CODE(evidence_gap) CODE(base_evidence_gap) CODE(no_cause) CODE(untraced) CODE(kernels_changed) \
  /* Of a history. */ \
  CODE(recorded) CODE(broken_not_recorded) CODE(dirty_not_recorded) CODE(not_recorded) \
  CODE(no_trends) CODE(commits_disturbed) CODE(split_by_host) CODE(card_changed) \
  CODE(optimization_changed) \
  /* Of a merge. */ \
  CODE(no_verdict_file) CODE(foreign_shard) CODE(doubled_shard) CODE(missing_shard) \
  CODE(more_missing_shards) CODE(mixed_classes) CODE(commit_in) CODE(different_commits) \
  CODE(different_bases) CODE(outcome_unexplained) CODE(no_gpu_checked) CODE(judged_twice) \
  CODE(no_comparable_base) \
  /* Headlines. */ \
  CODE(broken_by) CODE(rows_in_error) CODE(rows_missing) CODE(rows_slower) CODE(cannot_tell) \
  CODE(rows_undecided) CODE(only_waived) CODE(nothing_slower) CODE(empty_shard) \
  CODE(false_alarms) CODE(needs_reruns) CODE(quiet_machine)
// clang-format on

#define GPUGATE_ENUMERATOR(name) name,
enum class Why : std::uint8_t { GPUGATE_REASON_CODES(GPUGATE_ENUMERATOR) };
#undef GPUGATE_ENUMERATOR

#define GPUGATE_NAME(name) std::pair{Why::name, std::string_view(#name)},
inline constexpr std::array reason_names{GPUGATE_REASON_CODES(GPUGATE_NAME)};
#undef GPUGATE_NAME

constexpr const auto& names_of(Why /*any*/) { return reason_names; }

struct Reason;
using Reasons = std::vector<Reason>;

// Why the gate says what it says: a code and its values, until `render` words them.
struct Reason {
  using Value = std::variant<std::string, double, Reasons>;

  Why code = Why::none;
  std::vector<Value> values;

  [[nodiscard]] bool empty() const { return code == Why::none; }
  bool operator==(const Reason& other) const;
};

inline bool Reason::operator==(const Reason& other) const = default;

// Words that the gate did not choose: a program's message, or a sentence read from a file.
inline Reason verbatim(std::string text) {
  return text.empty() ? Reason{} : Reason{Why::verbatim, {std::move(text)}};
}

template <typename Value>
Reason::Value reason_value(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_constructible_v<std::string, Value>) {
    return std::string(value);
  } else if constexpr (std::is_constructible_v<Reasons, std::initializer_list<Value>>) {
    return Reasons{value};
  } else if constexpr (std::is_same_v<Value, Reasons>) {
    return value;
  } else {
    Reasons names;
    for (const auto& name : value) {
      names.push_back(verbatim(std::string(name)));
    }
    return names;
  }
}

// Each value is a number, a text, a reason, or a list of texts or of reasons.
template <typename... Values>
Reason because(Why code, const Values&... values) {
  return {code, {reason_value(values)...}};
}

inline void append(Reasons& reasons, const Reasons& more) {
  reasons.insert(reasons.end(), more.begin(), more.end());
}

inline void add_once(Reasons& reasons, const Reason& reason) {
  if (std::ranges::find(reasons, reason) == reasons.end()) {
    reasons.push_back(reason);
  }
}

}  // namespace gpugate::inline model
