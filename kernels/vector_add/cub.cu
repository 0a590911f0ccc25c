#include <cub/version.cuh>
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

#include "gpugate/cuda/error.hpp"
#include "vector_add/kernels.hpp"

namespace vector_add {

template <typename T>
struct Sum {
  __device__ T operator()(T a, T b) const { return sum(a, b); }
};

template <typename T>
void add_cub([[maybe_unused]] const Arrays<T>& arrays, const Shape& shape,
             [[maybe_unused]] cudaStream_t stream) {
  if (shape.threads || shape.blocks) {
    throw gpugate::cuda::InvalidLaunch(cudaErrorInvalidConfiguration,
                                       "CUB chooses its own launch shape");
  }
#if CUB_VERSION >= 200800
  gpugate::cuda::check(
      cub::DeviceTransform::Transform(cuda::std::make_tuple(arrays.a, arrays.b), arrays.out,
                                      static_cast<std::int64_t>(arrays.size), Sum<T>{}, stream));
#else
  throw gpugate::cuda::Unavailable(cudaErrorNotSupported, "cub::DeviceTransform needs CUB 2.8");
#endif
}

#define INSTANTIATE(T) VECTOR_ADD_INSTANTIATE(add_cub, T)
VECTOR_ADD_FOR_EACH_TYPE(INSTANTIATE)

}  // namespace vector_add
