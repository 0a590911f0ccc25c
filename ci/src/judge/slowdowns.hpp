#pragma once

#include <vector>

#include "model/acceptance.hpp"
#include "model/verdict.hpp"

namespace gpugate::judge {

// Whether the row was measured as slower. Measuring ends at the first slowdown that is confirmed,
// so this takes in those that still waited for it.
bool shows_slowdown(const RowVerdict& row);

// What an acceptance must hold for these rows of the verdict to pass: each one's slowdown, less
// what is accepted already.
std::vector<AcceptedRow> slowdowns_of(const std::vector<const RowVerdict*>& rows,
                                      const Verdict& verdict);

}  // namespace gpugate::judge
