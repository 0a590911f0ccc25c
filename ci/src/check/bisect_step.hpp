#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace gpugate {

enum class Level : std::uint8_t { good, bad, unsure };

// Which end of the range a commit is like. `row` compares it with the good end, and `slowdown` is
// the bad end's change. The line lies halfway between the two, and the interval must clear it.
Level level_of(const RowVerdict& row, double slowdown);

// Whether the output of `git bisect` ends the search, and on which commits: one where it found the
// first bad one, several where skipped commits hide it. None while it goes on.
std::vector<std::string> suspects_in(const std::string& output);

}  // namespace gpugate
