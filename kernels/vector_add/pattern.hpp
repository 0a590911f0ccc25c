#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>
#include <type_traits>
#include <vector>

#include "vector_add/serial.hpp"

namespace vector_add {

// Varied inputs and their sums by the CPU loop. An array of any size is this pattern over and
// over, so billions of elements are filled and checked exactly at the speed of memory.
template <typename T>
struct Pattern {
  // A prime, so an index that wraps or strays by a power of two meets other values.
  static constexpr std::size_t period = 65521;

  std::vector<T> a;
  std::vector<T> b;
  std::vector<T> sum;
};

// Finite, of both signs, over many magnitudes.
template <typename T>
std::vector<T> random_values(std::size_t size, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(size);
  for (T& value : values) {
    const auto bits = static_cast<std::int32_t>(random());
    if constexpr (std::is_integral_v<T>) {
      value = bits;
    } else if constexpr (std::is_same_v<T, double>) {
      value = std::ldexp(bits / 3.0, -22 - (bits & 7));
    } else {
      value = static_cast<T>(std::ldexp(static_cast<float>(bits), -22 - (bits & 7)));
    }
  }
  return values;
}

template <typename T>
const Pattern<T>& pattern() {
  static const Pattern<T> made = [] {
    constexpr std::size_t size = Pattern<T>::period;
    Pattern<T> values{random_values<T>(size, 1), random_values<T>(size, 2), std::vector<T>(size)};
    add_serial<T>({values.a.data(), values.b.data(), values.sum.data(), size});
    return values;
  }();
  return made;
}

// These two take host memory, as bytes.

template <typename T>
void fill_repeating(std::span<std::byte> array, const std::vector<T>& period) {
  const std::size_t step = period.size() * sizeof(T);
  for (std::size_t at = 0; at < array.size(); at += step) {
    std::memcpy(array.data() + at, period.data(), std::min(step, array.size() - at));
  }
}

template <typename T>
bool repeats(std::span<const std::byte> array, const std::vector<T>& period) {
  const std::size_t step = period.size() * sizeof(T);
  for (std::size_t at = 0; at < array.size(); at += step) {
    if (std::memcmp(array.data() + at, period.data(), std::min(step, array.size() - at)) != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace vector_add
