#pragma once

#include <filesystem>

#include "model/fingerprint.hpp"

namespace gpugate::workspace {

// The compiler and build type of the CMake build folder that holds `program`, if one does. A plain
// Google Benchmark program tells neither.
Fingerprint build_facts_of(const std::filesystem::path& program);

}  // namespace gpugate::workspace
