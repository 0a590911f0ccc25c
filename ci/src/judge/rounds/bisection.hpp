#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/experiment.hpp"

namespace gpugate::judge {

enum class Level : std::uint8_t { good, bad, unsure };

// Which end of the range a commit is like. `row` compares it with the good end, and `slowdown` is
// the bad end's change. The line lies halfway between the two, and the interval must clear it.
Level level_of(const RowVerdict& row, double slowdown);

// What the row is called once all of `renames` have landed.
std::string final_name_of(const RowVerdict& row, const std::vector<Rename>& renames);

// The stopping rule of one step of a search: it measures on while the row of this final name is
// like neither end.
StoppingRule until_placed(const std::string& name, double slowdown);

}  // namespace gpugate::judge
