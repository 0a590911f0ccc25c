#pragma once

#include <string>

namespace gpugate::harness {

// Times the control kernel now, which also raises the card's clocks for the first benchmark.
// Registers its row, and returns `filter` widened to take that row in.
std::string add_control(const std::string& filter);

}  // namespace gpugate::harness
