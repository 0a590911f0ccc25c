#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "model/results.hpp"

namespace gpugate {

std::string baseline_to_text(const Side& baseline);

// Throws `InputError`, naming `source`.
Side baseline_from_json(const nlohmann::json& document, const std::string& source);

}  // namespace gpugate
