#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "formats/config/config.hpp"
#include "model/reason.hpp"

namespace gpugate::workspace {

// Each CMakeCache.txt that git does not track, from `folder`. Those that another build folder holds
// are left out.
std::vector<std::filesystem::path> cmake_caches_in(const std::filesystem::path& folder);

// A failure, where the cache of the user's own build holds a value that a recent commit gave a
// variable, and that a fresh clone would no longer give it.
std::optional<Reason> stale_default(const formats::Config& config);

}  // namespace gpugate::workspace
