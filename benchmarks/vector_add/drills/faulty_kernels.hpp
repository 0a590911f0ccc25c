#pragma once

#include <cuda_runtime_api.h>

#include "vector_add/element.hpp"

namespace vector_add::drills {

// Both give right sums, slowly. They take arrays on a 16-byte boundary.
void add_uncoalesced(const Arrays<float>& arrays, cudaStream_t stream);
void add_spilling(const Arrays<float>& arrays, cudaStream_t stream);

}  // namespace vector_add::drills
