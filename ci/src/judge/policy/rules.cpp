#include "judge/policy/rules.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <algorithm>
#include <sstream>
#include <string>

namespace gpugate::judge {
namespace {

std::string last_day_of(const Waiver& waiver) {
  return fmt::format("{:%F}", fmt::gmtime(std::chrono::system_clock::to_time_t(waiver.expires)));
}

bool matches_row(const Pattern& pattern, std::string_view name, FormerNames former) {
  return matches(pattern.text, name) ||
         std::ranges::any_of(former, [&](const auto& one) { return matches(pattern.text, one); });
}

// Paths, line numbers and addresses differ between two checkouts that fail alike.
std::string plain_words_of(const Row& failure) {
  std::string plain;
  std::istringstream words(failure.message);
  for (std::string word; words >> word;) {
    plain += word.find_first_of("/0123456789") == std::string::npos ? word + ' ' : "";
  }
  return plain;
}

}  // namespace

Limits limits_for(std::string_view name, const Policy& policy, FormerNames former) {
  Limits limits{policy.threshold, policy.blind_limit};
  for (const LimitRule& rule : policy.limits) {
    if (matches_row(rule.pattern, name, former)) {
      limits.threshold = rule.threshold.value_or(limits.threshold);
      limits.blind_limit = rule.blind_limit.value_or(limits.blind_limit);
    }
  }
  if (limits.blind_limit <= limits.threshold) {
    limits.blind_limit = 2 * limits.threshold;
  }
  return limits;
}

const Pattern* removal_for(std::string_view name, const Policy& policy, FormerNames former) {
  const auto found = std::ranges::find_if(
      policy.removals, [&](const Pattern& one) { return matches_row(one, name, former); });
  return found == policy.removals.end() ? nullptr : &*found;
}

void apply_waivers(RowVerdict& row, const Policy& policy, std::chrono::sys_days today,
                   FormerNames former) {
  const bool undecided = row.verdict == RowOutcome::inconclusive;
  if ((row.verdict != RowOutcome::slower && !undecided) || row.change <= row.threshold) {
    return;
  }
  Reason reason = row.reason;
  for (const Waiver& waiver : policy.waivers) {
    if (!matches_row(waiver.pattern, row.name, former)) {
      continue;
    }
    if (today > waiver.expires) {
      reason = because(Why::waiver_expired, row.reason, last_day_of(waiver));
    } else if (row.change > waiver.largest_change) {
      reason = because(Why::waiver_exceeded, row.reason, waiver.largest_change);
    } else if (!undecided || row.high <= waiver.largest_change + row.blind_limit) {
      row.verdict = RowOutcome::waived;
      row.reason = because(Why::waived, waiver.largest_change, last_day_of(waiver), waiver.reason);
      if (waiver.in_base) {
        row.reason.values.emplace_back(Reasons{because(Why::waived_as_in_base)});
      }
      return;
    }
  }
  row.reason = reason;
}

Reasons unmatched_patterns(const Policy& policy, const std::set<std::string>& names) {
  Reasons notes;
  const auto check = [&](std::string_view kind, const Pattern& pattern) {
    if (std::ranges::none_of(names,
                             [&](const auto& name) { return matches(pattern.text, name); })) {
      notes.push_back(
          because(Why::in_place, pattern.origin, because(Why::dead_pattern, kind, pattern.text)));
    }
  };
  for (const LimitRule& rule : policy.limits) {
    check("limit", rule.pattern);
  }
  for (const Rename& rename : policy.renames) {
    check("rename", rename.from);
  }
  for (const Pattern& removal : policy.removals) {
    check("removal", removal);
  }
  for (const Waiver& waiver : policy.waivers) {
    check("waiver", waiver.pattern);
  }
  for (const KnownFailure& known : policy.known_failures) {
    check("known failure", known.pattern);
  }
  return notes;
}

Reasons expired_waivers(const Policy& policy, std::chrono::sys_days today) {
  Reasons notes;
  for (const Waiver& waiver : policy.waivers) {
    if (today > waiver.expires) {
      notes.push_back(
          because(Why::in_place, waiver.pattern.origin,
                  because(Why::expired_waiver, waiver.pattern.text, last_day_of(waiver))));
    }
  }
  return notes;
}

void excuse_known_failure(RowVerdict& row, const RowPair& pair, const Policy& policy) {
  const KnownFailure* const known = known_failure_for(pair.name, policy.known_failures);
  const Row* const before = pair.base.error;
  const Row* const now = pair.head.error;
  if (known == nullptr || (before == nullptr && (now == nullptr || pair.base.measured()))) {
    return;
  }
  if (now == nullptr) {
    row.verdict = pair.head.measured() ? RowOutcome::added : RowOutcome::skipped;
    row.reason = because(Why::base_error, message_of(*before));
  } else if (before != nullptr && plain_words_of(*before) != plain_words_of(*now)) {
    row.verdict = RowOutcome::inconclusive;
    row.reason = because(Why::other_failure, message_of(*now), message_of(*before));
  } else {
    row.verdict = RowOutcome::skipped;
    row.reason = because(Why::known_failure, known->reason);
  }
}

Side without_known_failures(Side run, const Policy& policy) {
  for (Process& process : run.processes) {
    std::erase_if(process.rows, [&](const Row& row) {
      return row.status == RowStatus::error &&
             known_failure_for(row.name, policy.known_failures) != nullptr;
    });
  }
  return run;
}

}  // namespace gpugate::judge
