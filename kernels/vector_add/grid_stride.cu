#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/error.hpp"
#include "vector_add/indexing.hpp"
#include "vector_add/kernels.hpp"

namespace vector_add {

template <typename T>
__global__ void grid_stride_kernel(Arrays<T> arrays) {
  visit_strided(this_place(), arrays.size,
                [&](std::size_t i) { arrays.out[i] = sum(arrays.a[i], arrays.b[i]); });
}

template <typename T>
void add_grid_stride(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream) {
  const std::size_t multiprocessors = gpugate::cuda::attribute(cudaDevAttrMultiProcessorCount);
  const Grid grid = grid_for(shape, arrays.size, 1024, 32 * multiprocessors);
  grid_stride_kernel<<<grid.blocks, grid.threads, 0, stream>>>(arrays);
  gpugate::cuda::check_launch();
}

#define INSTANTIATE(T) VECTOR_ADD_INSTANTIATE(add_grid_stride, T)
VECTOR_ADD_FOR_EACH_TYPE(INSTANTIATE)

}  // namespace vector_add
