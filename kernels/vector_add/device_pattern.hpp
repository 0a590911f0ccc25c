#pragma once

#include <cstddef>
#include <vector>

#include "gpugate/cuda/buffer.hpp"
#include "vector_add/pattern.hpp"

namespace vector_add {

// Both take device memory, and work on the default stream.
template <typename T>
void fill_repeating_on_device(T* array, std::size_t size, const std::vector<T>& period);

// Compares bits.
template <typename T>
std::size_t count_differences_on_device(const T* array, std::size_t size,
                                        const std::vector<T>& period);

// The pattern's inputs in device memory, with an output that holds no right answer yet.
template <typename T>
class DeviceProblem {
 public:
  explicit DeviceProblem(std::size_t size) : a_(size), b_(size), out_(size) {
    fill_repeating_on_device(a_.data(), size, pattern<T>().a);
    fill_repeating_on_device(b_.data(), size, pattern<T>().b);
    gpugate::cuda::check(cudaMemset(out_.data(), 0xff, out_.bytes()));
  }

  [[nodiscard]] Arrays<T> arrays() const { return {a_.data(), b_.data(), out_.data(), a_.size()}; }
  [[nodiscard]] std::size_t bytes() const { return 3 * a_.bytes(); }
  [[nodiscard]] bool is_solved() const {
    return count_differences_on_device(out_.data(), out_.size(), pattern<T>().sum) == 0;
  }

 private:
  gpugate::cuda::DeviceBuffer<T> a_;
  gpugate::cuda::DeviceBuffer<T> b_;
  gpugate::cuda::DeviceBuffer<T> out_;
};

}  // namespace vector_add
