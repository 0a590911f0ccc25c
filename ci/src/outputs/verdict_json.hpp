#pragma once

#include <filesystem>
#include <string>

#include "model/verdict.hpp"

namespace gpugate {

inline constexpr int verdict_json_version = 1;

// One line for each benchmark. A figure that is unknown or not finite is null.
std::string verdict_json(const Verdict& verdict);

// Needs only `version`, `verdict` and each benchmark's `name` and `verdict`. Throws an InputError
// that names the file if it holds anything else than a verdict, or one of a newer version.
Verdict read_verdict(const std::filesystem::path& file);

}  // namespace gpugate
