#pragma once

#include <cuda_runtime_api.h>

#include "vector_add/element.hpp"

namespace vector_add::drills {

// Of the healthy kernel and the faulty ones alike, so that each drill changes one thing.
inline constexpr unsigned block_threads = 1024;

// Both give right sums, slowly. They take arrays on a 16-byte boundary.
void add_uncoalesced(const Arrays<float>& arrays, cudaStream_t stream);
void add_spilling(const Arrays<float>& arrays, cudaStream_t stream);

// Marsaglia's xorshift: a chain of arithmetic that the compiler cannot shorten.
VECTOR_ADD_ANYWHERE constexpr unsigned scrambled(unsigned value, unsigned steps) {
  for (unsigned step = 0; step < steps; ++step) {
    value ^= value << 13;
    value ^= value >> 17;
    value ^= value << 5;
  }
  return value;
}

// Sets each `out[i]` to `scrambled(i, steps)`. `size` is a multiple of `block_threads`.
void scramble(unsigned* out, unsigned size, unsigned steps, cudaStream_t stream);

}  // namespace vector_add::drills
