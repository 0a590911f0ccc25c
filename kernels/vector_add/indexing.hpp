#pragma once

// The kernels' index arithmetic, apart from them so that it is tested where there is no GPU.

#include <cstddef>
#include <cstdint>

#include "vector_add/element.hpp"

namespace vector_add {

struct GridPlace {
  unsigned block;
  unsigned blocks;
  unsigned thread;
  unsigned threads;
};

// Both widen before they multiply: a grid may hold more than 2^32 threads.
VECTOR_ADD_ANYWHERE constexpr std::size_t first_index(const GridPlace& place) {
  return static_cast<std::size_t>(place.block) * place.threads + place.thread;
}

VECTOR_ADD_ANYWHERE constexpr std::size_t grid_stride(const GridPlace& place) {
  return static_cast<std::size_t>(place.blocks) * place.threads;
}

template <typename Visit>
VECTOR_ADD_ANYWHERE void visit_strided(const GridPlace& place, std::size_t count, Visit visit) {
#ifdef __CUDA_ARCH__
  // Unrolling needs the trip count: a 64-bit division, in threads that mostly loop once.
#pragma unroll 1
#endif
  for (std::size_t i = first_index(place); i < count; i += grid_stride(place)) {
    visit(i);
  }
}

constexpr std::size_t blocks_to_cover(std::size_t count, unsigned threads) {
  return count / threads + (count % threads == 0 ? 0 : 1);
}

inline constexpr std::size_t pack_bytes = 16;

// An array as single elements up to the first 16-byte boundary, whole packs, and single elements.
struct PackSplit {
  std::size_t packs;
  unsigned head;
  unsigned tail;
};

constexpr PackSplit split_into_packs(std::uintptr_t address, std::size_t size,
                                     std::size_t element_bytes) {
  const std::size_t to_boundary = (pack_bytes - address % pack_bytes) % pack_bytes / element_bytes;
  const std::size_t head = to_boundary < size ? to_boundary : size;
  const std::size_t per_pack = pack_bytes / element_bytes;
  return {(size - head) / per_pack, static_cast<unsigned>(head),
          static_cast<unsigned>((size - head) % per_pack)};
}

// The index of the `edge`th single element, counting the head's first and then the tail's.
VECTOR_ADD_ANYWHERE constexpr std::size_t edge_index(const PackSplit& split, std::size_t per_pack,
                                                     std::size_t edge) {
  return edge < split.head ? edge : edge + split.packs * per_pack;
}

#ifdef __CUDACC__
__device__ inline GridPlace this_place() {
  return {blockIdx.x, gridDim.x, threadIdx.x, blockDim.x};
}
#endif

}  // namespace vector_add
