#pragma once

#include <filesystem>
#include <string>

#include "model/history.hpp"

namespace gpugate {

inline constexpr int history_json_version = 1;

std::string history_json(const History& history);

// Needs only `changes`. Throws an InputError that names the file and the cause.
History read_history_json(const std::filesystem::path& file);

}  // namespace gpugate
