#pragma once

#include <map>
#include <string>

#include "model/results.hpp"

namespace gpugate {

// The median over the processes of each row that was measured.
std::map<std::string, double> typical_seconds(const Side& side);

// A line for each row that moves, comes or goes, and for each change of machine or build.
std::string describe_moves(const Side& before, const Side& after);

}  // namespace gpugate
