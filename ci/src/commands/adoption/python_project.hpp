#pragma once

#include <filesystem>
#include <optional>

#include "commands/adoption/first_config.hpp"

namespace gpugate::commands {

// A config for the pytest files in `root` that use our fixture or pytest-benchmark's, if any does.
// The files are only read, since what they import may be missing here.
std::optional<FirstConfig> python_config(const std::filesystem::path& root);

}  // namespace gpugate::commands
