#pragma once

#include <chrono>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "judge/rows/row_judgement.hpp"
#include "model/policy.hpp"
#include "model/verdict.hpp"

namespace gpugate::judge {

struct Limits {
  double threshold = 0;
  double blind_limit = 0;
};

// A pattern that matches one of these counts as matching the row.
using FormerNames = std::span<const std::string>;

// A blind limit at or under the threshold could never be met; it is then twice the threshold.
Limits limits_for(std::string_view name, const Policy& policy, FormerNames former = {});

// The listed removal that covers `name`, if any.
const Pattern* removal_for(std::string_view name, const Policy& policy, FormerNames former = {});

// Makes a slowdown `waived` where a waiver covers it, or adds to its reason why none does.
void apply_waivers(RowVerdict& row, const Policy& policy, std::chrono::sys_days today,
                   FormerNames former = {});

// A note for each pattern that matches none of `names`.
Reasons unmatched_patterns(const Policy& policy, const std::set<std::string>& names);

// A note for each waiver that has expired.
Reasons expired_waivers(const Policy& policy, std::chrono::sys_days today);

// Excuses a row that the policy lists as known to fail, as far as the change did not cause that.
void excuse_known_failure(RowVerdict& row, const RowPair& pair, const Policy& policy);

// The run, less the rows that fail as the policy expects.
Side without_known_failures(Side run, const Policy& policy);

}  // namespace gpugate::judge
