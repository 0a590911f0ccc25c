#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "vector_add/element.hpp"
#include "vector_add/modes/job.hpp"
#include "vector_add/shape.hpp"

namespace vector_add {

// Each queues out = a + b on `stream`, for memory that the device can reach. A shape that it
// cannot take throws InvalidLaunch.

// A thread for each element, so the grid must cover the data. Blocks of 256.
template <typename T>
void add_per_element(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream);

// Blocks of 1024.
template <typename T>
void add_grid_stride(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream);

// 128-bit accesses, at any size and alignment.
template <typename T>
void add_tuned(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream);

// The peer, cub::DeviceTransform, which chooses its own shape. Throws Unavailable before CUB 2.8.
template <typename T>
void add_cub(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream);

enum class ShapeFreedom : std::uint8_t { none, threads, threads_and_blocks };

template <typename T>
struct Kernel {
  std::string_view name;
  void (*launch)(const Arrays<T>&, const Shape&, cudaStream_t);
  ShapeFreedom freedom;
};

template <typename T>
inline constexpr std::array<Kernel<T>, 4> kernels{{
    {"per_element", add_per_element<T>, ShapeFreedom::threads},
    {"grid_stride", add_grid_stride<T>, ShapeFreedom::threads_and_blocks},
    {"tuned", add_tuned<T>, ShapeFreedom::threads_and_blocks},
    {"cub", add_cub<T>, ShapeFreedom::none},
}};

// A kernel in the form that the memory modes take.
template <typename T>
Operation operation_of(void (*launch)(const Arrays<T>&, const Shape&, cudaStream_t)) {
  return {sizeof(T),
          [launch](const void* a, const void* b, void* out, std::size_t size, cudaStream_t stream) {
            launch({static_cast<const T*>(a), static_cast<const T*>(b), static_cast<T*>(out), size},
                   {}, stream);
          }};
}

}  // namespace vector_add

#define VECTOR_ADD_INSTANTIATE(function, T) \
  template void function<T>(const Arrays<T>&, const Shape&, cudaStream_t);
