#pragma once

#include <optional>

#include "gpugate/harness/bench.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {

// Times one phase of a job on floats, or with no phase the whole job, and checks the sums.
void time_mode(gpugate::Bench& bench, const MemoryMode& mode, const Operation& operation,
               std::optional<Phase> phase);

}  // namespace vector_add
