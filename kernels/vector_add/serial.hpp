#pragma once

#include "vector_add/element.hpp"

namespace vector_add {

// The CPU loop that every kernel must match.
template <typename T>
void add_serial(const Arrays<T>& arrays) {
  for (std::size_t i = 0; i < arrays.size; ++i) {
    arrays.out[i] = sum(arrays.a[i], arrays.b[i]);
  }
}

}  // namespace vector_add
