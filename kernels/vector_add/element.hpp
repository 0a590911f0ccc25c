#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#if __has_include(<cuda_fp16.h>)
#include <cuda_fp16.h>
#define VECTOR_ADD_HAS_HALF
#endif

#ifdef __CUDACC__
#define VECTOR_ADD_ANYWHERE __host__ __device__
#else
#define VECTOR_ADD_ANYWHERE
#endif

namespace vector_add {

// `out` may be `a` or `b` itself, but may not overlap them in part.
template <typename T>
struct Arrays {
  const T* a;
  const T* b;
  T* out;
  std::size_t size;
};

template <typename T>
VECTOR_ADD_ANYWHERE T sum(T a, T b) {
  return a + b;
}

// Wraps around: signed overflow would be undefined.
template <>
VECTOR_ADD_ANYWHERE inline std::int32_t sum(std::int32_t a, std::int32_t b) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) + static_cast<std::uint32_t>(b));
}

template <typename T>
inline constexpr std::string_view type_name{};
template <>
inline constexpr std::string_view type_name<float> = "float";
template <>
inline constexpr std::string_view type_name<double> = "double";
template <>
inline constexpr std::string_view type_name<std::int32_t> = "int32";

#ifdef VECTOR_ADD_HAS_HALF
template <>
inline constexpr std::string_view type_name<__half> = "half";

template <>
VECTOR_ADD_ANYWHERE inline __half sum(__half a, __half b) {
#ifdef __CUDA_ARCH__
  return __hadd(a, b);
#else
  // A float has over twice a half's digits, so rounding twice gives the same as rounding once.
  return __float2half(__half2float(a) + __half2float(b));
#endif
}
#endif

}  // namespace vector_add

// Applies `F` to each element type: for explicit instantiations.
#define VECTOR_ADD_FOR_EACH_TYPE(F) F(float) F(double) F(__half) F(std::int32_t)
