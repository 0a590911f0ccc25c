#pragma once

#include "vector_add/kernels.hpp"

namespace vector_add {

// Each has one classic bug.
extern const Kernel<float> drops_the_tail;
extern const Kernel<float> overruns_by_one;
extern const Kernel<float> strides_wrongly;

// Launches whatever it is given, so that the runtime is the one to refuse.
void launch_unchecked(unsigned block_threads);

}  // namespace vector_add
