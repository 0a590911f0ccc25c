#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "model/policy.hpp"
#include "model/verdict.hpp"

namespace gpugate {

struct Limits {
  double threshold = 0;
  double blind_limit = 0;
};

// A blind limit at or under the threshold could never be met; it is then twice the threshold.
Limits limits_for(std::string_view name, const Policy& policy);

// Renames apply in the order listed, so they chain.
std::string name_after_renames(const std::string& name, const Policy& policy);

// The listed removal that covers `name`, if any.
const Pattern* removal_for(std::string_view name, const Policy& policy);

// Makes a slowdown `waived` where a waiver covers it, or adds to its reason why none does.
void apply_waivers(RowVerdict& row, const Policy& policy, std::chrono::sys_days today);

// One sentence for each pattern that matches none of `names`.
std::vector<std::string> unmatched_patterns(const Policy& policy,
                                            const std::vector<std::string_view>& names);

// One sentence for each waiver that has expired.
std::vector<std::string> expired_waivers(const Policy& policy, std::chrono::sys_days today);

}  // namespace gpugate
