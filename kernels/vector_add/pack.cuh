#pragma once

#include "vector_add/element.hpp"
#include "vector_add/indexing.hpp"

namespace vector_add {

// The elements of one 128-bit access.
template <typename T>
struct alignas(pack_bytes) Pack {
  static constexpr std::size_t size = pack_bytes / sizeof(T);
  T lanes[size];
};

// Through int4, because the compiler splits the copy of a struct of halves.
template <typename T>
__device__ Pack<T> load_pack(const T* aligned) {
  Pack<T> pack;
  *reinterpret_cast<int4*>(&pack) = *reinterpret_cast<const int4*>(aligned);
  return pack;
}

template <typename T>
__device__ Pack<T> gather_pack(const T* anywhere) {
  Pack<T> pack;
  for (std::size_t lane = 0; lane < Pack<T>::size; ++lane) {
    pack.lanes[lane] = anywhere[lane];
  }
  return pack;
}

template <typename T>
__device__ void store_sum(T* aligned, const Pack<T>& a, const Pack<T>& b) {
  Pack<T> pack;
  for (std::size_t lane = 0; lane < Pack<T>::size; ++lane) {
    pack.lanes[lane] = sum(a.lanes[lane], b.lanes[lane]);
  }
  *reinterpret_cast<int4*>(aligned) = *reinterpret_cast<const int4*>(&pack);
}

}  // namespace vector_add
