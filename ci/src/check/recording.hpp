#pragma once

#include <optional>

#include "check/comparison.hpp"

namespace gpugate {

// Adds the head's run to the config's history, and notes in the verdict whether it did.
void add_run_to_history(const Project& project, const std::string& commit, Comparison& comparison);

// The trends of the verdict's machine class, where there is a history. One that cannot be read
// becomes a note.
std::optional<History> trends_for(const Config& config, Verdict& verdict);

}  // namespace gpugate
