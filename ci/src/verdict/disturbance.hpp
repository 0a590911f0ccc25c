#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"

namespace gpugate {

// For each process of `side`, why it cannot be trusted: another process on the card, throttling,
// or a control kernel that moved against the side's other processes. Empty for a quiet process.
std::vector<std::string> process_disturbances(const Side& side);

// One sentence where any process of `side` was disturbed: "2 of 10 processes were disturbed: ...".
std::optional<std::string> disturbance_of(const Side& side);

}  // namespace gpugate
