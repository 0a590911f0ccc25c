#include "gpugate/cuda/error.hpp"
#include "wrong_kernels.hpp"

namespace vector_add {
namespace {

constexpr unsigned blocks = 4;
constexpr unsigned threads = 256;

__global__ void add_until(Arrays<float> arrays, std::size_t end, std::size_t stride) {
  for (std::size_t i = blockIdx.x * threads + threadIdx.x; i < end; i += stride) {
    arrays.out[i] = arrays.a[i] + arrays.b[i];
  }
}

void launch_until(const Arrays<float>& arrays, std::size_t end, std::size_t stride) {
  add_until<<<blocks, threads>>>(arrays, end, stride);
  gpugate::cuda::check_launch();
}

constexpr std::size_t right_stride = std::size_t{blocks} * threads;

}  // namespace

const Kernel<float> drops_the_tail{"drops_the_tail",
                                   [](const Arrays<float>& arrays, const Shape&, cudaStream_t) {
                                     launch_until(arrays, arrays.size / 4 * 4, right_stride);
                                   }};

const Kernel<float> overruns_by_one{"overruns_by_one",
                                    [](const Arrays<float>& arrays, const Shape&, cudaStream_t) {
                                      launch_until(arrays, arrays.size + 1, right_stride);
                                    }};

const Kernel<float> strides_wrongly{"strides_wrongly",
                                    [](const Arrays<float>& arrays, const Shape&, cudaStream_t) {
                                      launch_until(arrays, arrays.size, right_stride + 1);
                                    }};

void launch_unchecked(unsigned block_threads) {
  add_until<<<1, block_threads>>>({}, 0, 1);
  gpugate::cuda::check_launch();
}

}  // namespace vector_add
