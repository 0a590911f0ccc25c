#include "verdict/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/wording.hpp"
#include "verdict/pattern.hpp"

namespace gpugate {
namespace {

std::string day_text(std::chrono::sys_days day) {
  const std::chrono::year_month_day date(day);
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string origin_prefix(const Pattern& pattern) {
  return pattern.origin.empty() ? "" : pattern.origin + ": ";
}

}  // namespace

Limits limits_for(std::string_view name, const Policy& policy) {
  Limits limits{policy.threshold, policy.blind_limit};
  for (const LimitRule& rule : policy.limits) {
    if (matches(rule.pattern.text, name)) {
      limits.threshold = rule.threshold.value_or(limits.threshold);
      limits.blind_limit = rule.blind_limit.value_or(limits.blind_limit);
    }
  }
  if (limits.blind_limit <= limits.threshold) {
    limits.blind_limit = 2 * limits.threshold;
  }
  return limits;
}

std::string name_after_renames(const std::string& name, const Policy& policy) {
  std::string current = name;
  for (const Rename& rename : policy.renames) {
    current = renamed(rename, current).value_or(current);
  }
  return current;
}

const Pattern* removal_for(std::string_view name, const Policy& policy) {
  const auto found = std::find_if(policy.removals.begin(), policy.removals.end(),
                                  [name](const Pattern& one) { return matches(one.text, name); });
  return found == policy.removals.end() ? nullptr : &*found;
}

void apply_waivers(RowVerdict& row, const Policy& policy, std::chrono::sys_days today) {
  const bool undecided = row.verdict == RowOutcome::inconclusive;
  if ((row.verdict != RowOutcome::slower && !undecided) || row.change <= row.threshold) {
    return;
  }
  std::string objection;
  for (const Waiver& waiver : policy.waivers) {
    if (!matches(waiver.pattern.text, row.name)) {
      continue;
    }
    if (today > waiver.expires) {
      objection = "; its waiver expired on " + day_text(waiver.expires);
    } else if (row.change > waiver.largest_change) {
      objection = "; its waiver allows only " + percent_text(waiver.largest_change);
    } else if (!undecided || row.high <= waiver.largest_change + row.blind_limit) {
      row.verdict = RowOutcome::waived;
      row.reason = fmt::format("waived up to {} until {}: {}", percent_text(waiver.largest_change),
                               day_text(waiver.expires), waiver.reason);
      return;
    }
  }
  row.reason += objection;
}

std::vector<std::string> unmatched_patterns(const Policy& policy,
                                            const std::vector<std::string_view>& names) {
  std::vector<std::string> sentences;
  const auto check = [&](std::string_view kind, const Pattern& pattern) {
    const auto is_match = [&](std::string_view name) { return matches(pattern.text, name); };
    if (std::none_of(names.begin(), names.end(), is_match)) {
      sentences.push_back(fmt::format("{}the {} pattern \"{}\" matches no benchmark of this run",
                                      origin_prefix(pattern), kind, pattern.text));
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
  return sentences;
}

std::vector<std::string> expired_waivers(const Policy& policy, std::chrono::sys_days today) {
  std::vector<std::string> sentences;
  for (const Waiver& waiver : policy.waivers) {
    if (today > waiver.expires) {
      sentences.push_back(fmt::format("{}the waiver for \"{}\" expired on {}; renew or remove it",
                                      origin_prefix(waiver.pattern), waiver.pattern.text,
                                      day_text(waiver.expires)));
    }
  }
  return sentences;
}

}  // namespace gpugate
