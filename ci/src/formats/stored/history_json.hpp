#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "formats/stored/verdict_json.hpp"
#include "model/history.hpp"

namespace gpugate::formats {

inline constexpr int history_json_version = 1;

nlohmann::json history_to_json(const History& history, const Wording& words);

// Needs only `changes`. Throws an InputError that names the file and the cause.
History read_history_json(const std::filesystem::path& file);

}  // namespace gpugate::formats
