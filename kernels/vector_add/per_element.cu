#include "gpugate/cuda/error.hpp"
#include "vector_add/indexing.hpp"
#include "vector_add/kernels.hpp"

namespace vector_add {

template <typename T>
__global__ void per_element_kernel(Arrays<T> arrays) {
  const std::size_t i = first_index(this_place());
  if (i < arrays.size) {
    arrays.out[i] = sum(arrays.a[i], arrays.b[i]);
  }
}

template <typename T>
void add_per_element(const Arrays<T>& arrays, const Shape& shape, cudaStream_t stream) {
  const Grid grid = grid_for(shape, arrays.size, 256);
  if (grid.blocks < blocks_to_cover(arrays.size, grid.threads)) {
    throw gpugate::cuda::InvalidLaunch(cudaErrorInvalidConfiguration,
                                       "the grid has fewer threads than there are elements");
  }
  per_element_kernel<<<grid.blocks, grid.threads, 0, stream>>>(arrays);
  gpugate::cuda::check_launch();
}

#define INSTANTIATE(T) VECTOR_ADD_INSTANTIATE(add_per_element, T)
VECTOR_ADD_FOR_EACH_TYPE(INSTANTIATE)

}  // namespace vector_add
