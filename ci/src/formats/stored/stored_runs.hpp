#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "model/results.hpp"

namespace gpugate::formats {

// The `runs` of baselines and history entries. Processes that share a fingerprint and a list of
// rows make one run, in which each row holds one figure for each process.
nlohmann::json runs_to_json(const std::vector<Process>& processes);

// Checks the document's `format` and `version`. Throws `InputError`. `what` names the format, which
// is "gpugate-" and that.
void require_stored_format(const nlohmann::json& document, std::string_view what,
                           int newest_version, const std::string& source);

// Does the same, and reads its `runs`.
std::vector<Process> read_stored_runs(const nlohmann::json& document, std::string_view what,
                                      int newest_version, const std::string& source);

}  // namespace gpugate::formats
