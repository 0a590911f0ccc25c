#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "model/results.hpp"

namespace gpugate::formats {

// Reads a result that is parsed already: one row for each state, in the file's order. Throws
// `InputError`.
//
// The gate adds keys to the results that it keeps. "gpugate_context" holds what a Google Benchmark
// context would. A state may have "gpugate_name", "gpugate_error" and
// "other_processes".
Process process_of_nvbench(const nlohmann::json& document, const std::string& source);

// Both functions throw the JSON library's errors.

using NamedValues = std::vector<std::pair<std::string, const nlohmann::json*>>;

// A list of objects that carry their name under `name_key`, or, in the 2021 layout, one object
// keyed by those names. Null is none.
NamedValues named_values(const nlohmann::json& parent, const char* key, const char* name_key);

// Gives the row the time, its stated noise and the counts of a state that was not skipped. A state
// without a time puts the row in error.
void read_summaries(const nlohmann::json& state, Row& row);

}  // namespace gpugate::formats
