#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "gpu_test.hpp"
#include "gpugate/cuda/buffer.hpp"
#include "vector_add/kernels.hpp"
#include "vector_add/pattern.hpp"

namespace vector_add {

template <typename T>
struct Case {
  std::vector<T> a;
  std::vector<T> b;
  Shape shape;
  std::array<std::size_t, 3> offsets{};  // of a, b and out from an aligned address, in elements
  int out_is_input = -1;                 // 0 for a, 1 for b
};

template <typename T>
Case<T> random_case(std::size_t size) {
  return {random_values<T>(size, 11), random_values<T>(size, 12)};
}

template <typename T>
auto bits_of(const T& value) {
  std::array<unsigned char, sizeof(T)> bits{};
  std::memcpy(bits.data(), &value, sizeof(T));
  return bits;
}

// The same bits. IEEE 754 leaves open which NaN a sum gives.
template <typename T>
bool same_value(const T& left, const T& right) {
  return bits_of(left) == bits_of(right) ||
         (std::isnan(static_cast<double>(left)) && std::isnan(static_cast<double>(right)));
}

// Runs a kernel with guard elements around every array, and compares all three allocations,
// guards and inputs included, with what the CPU loop leaves.
template <typename T>
testing::AssertionResult adds_exactly(const Kernel<T>& kernel, const Case<T>& given) {
  constexpr std::size_t guard = 256;
  const std::size_t size = given.a.size();
  std::array<std::vector<T>, 3> expected;
  std::array<gpugate::cuda::DeviceBuffer<T>, 3> device;
  std::array<T*, 3> on_host{};
  std::array<T*, 3> on_device{};
  for (std::size_t which = 0; which < 3; ++which) {
    // No guard is the sum of the other two, so an overrun shows.
    expected[which].assign(size + 3 * guard, static_cast<T>(1000.0F + 8.0F * which));
    on_host[which] = expected[which].data() + guard + given.offsets[which];
    if (which < 2) {
      std::ranges::copy(which == 0 ? given.a : given.b, on_host[which]);
    }
    device[which] = gpugate::cuda::DeviceBuffer<T>(expected[which]);
    on_device[which] = device[which].data() + guard + given.offsets[which];
  }
  const std::size_t out = given.out_is_input < 0 ? 2 : given.out_is_input;
  kernel.launch({on_device[0], on_device[1], on_device[out], size}, given.shape, nullptr);
  add_serial<T>({on_host[0], on_host[1], on_host[out], size});

  for (std::size_t which = 0; which < 3; ++which) {
    const std::vector<T> found = device[which].to_host();
    const auto [wrong, right] = std::ranges::mismatch(found, expected[which], same_value<T>);
    if (wrong != found.end()) {
      const auto index = &*right - on_host[which];
      return testing::AssertionFailure()
             << kernel.name << " on " << size << ' ' << type_name<T> << ": "
             << std::array{"a", "b", "out"}.at(which) << '[' << index << "] is "
             << static_cast<double>(*wrong) << ", not " << static_cast<double>(*right);
    }
  }
  return testing::AssertionSuccess();
}

using ElementTypes = testing::Types<float, double, __half, std::int32_t>;

struct ElementName {
  template <typename T>
  static std::string GetName(
      int /*index*/) {  // NOLINT(readability-identifier-naming): GoogleTest's
    return std::string(type_name<T>);
  }
};

// Runs `body` on every kernel. One that is unavailable marks the test skipped; the rest still run.
template <typename T, typename Body>
void for_each_kernel(const Body& body) {
  for (const Kernel<T>& kernel : kernels<T>) {
    gpugate::run_or_skip([&] { body(kernel); });
  }
}

}  // namespace vector_add
