#pragma once

#include <optional>
#include <vector>

#include "render/groups/axes.hpp"

namespace gpugate::render {

// The conditions that best set the `marked` rows apart from the other `rows`. None where marks that
// fell at random could do as well. Where most rows are marked, the list may be empty.
std::optional<Conditions> shared_conditions(const std::vector<Axis>& axes, const RowMask& rows,
                                            const RowMask& marked);

}  // namespace gpugate::render
