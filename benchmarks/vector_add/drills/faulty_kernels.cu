#include "faulty_kernels.hpp"
#include "gpugate/cuda/error.hpp"
#include "vector_add/pack.cuh"

namespace vector_add::drills {

constexpr unsigned threads = block_threads;
constexpr std::size_t lanes = Pack<float>::size;
constexpr unsigned packs_in_flight = 8;
// Two such blocks leave a thread 32 registers. Smaller cards hold one, which leaves it 64.
#if defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
constexpr unsigned resident_blocks = 2;
#else
constexpr unsigned resident_blocks = 1;
#endif

__device__ void add_tail(const Arrays<float>& arrays) {
  const std::size_t i = arrays.size / lanes * lanes + first_index(this_place());
  if (i < arrays.size) {
    arrays.out[i] = arrays.a[i] + arrays.b[i];
  }
}

// A block's packs as a 32 by 32 tile, with rows and columns mixed up.
__global__ void uncoalesced_kernel(Arrays<float> arrays) {
  const unsigned transposed = threadIdx.x % 32 * 32 + threadIdx.x / 32;
  const std::size_t i = (static_cast<std::size_t>(blockIdx.x) * threads + transposed) * lanes;
  if (i + lanes <= arrays.size) {
    store_sum(arrays.out + i, load_pack(arrays.a + i), load_pack(arrays.b + i));
  }
  add_tail(arrays);
}

// Unrolled to hold 64 floats at once, more than its launch bounds leave registers for.
__global__ void __launch_bounds__(threads, resident_blocks) spilling_kernel(Arrays<float> arrays) {
  const auto index = [](unsigned step) {
    return ((static_cast<std::size_t>(blockIdx.x) * packs_in_flight + step) * threads +
            threadIdx.x) *
           lanes;
  };
  Pack<float> a[packs_in_flight];
  Pack<float> b[packs_in_flight];
#pragma unroll
  for (unsigned step = 0; step < packs_in_flight; ++step) {
    if (index(step) + lanes <= arrays.size) {
      a[step] = load_pack(arrays.a + index(step));
      b[step] = load_pack(arrays.b + index(step));
    }
  }
#pragma unroll
  for (unsigned step = 0; step < packs_in_flight; ++step) {
    if (index(step) + lanes <= arrays.size) {
      store_sum(arrays.out + index(step), a[step], b[step]);
    }
  }
  add_tail(arrays);
}

__global__ void scramble_kernel(unsigned* out, unsigned steps) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  out[i] = scrambled(i, steps);
}

void scramble(unsigned* out, unsigned size, unsigned steps, cudaStream_t stream) {
  scramble_kernel<<<size / threads, threads, 0, stream>>>(out, steps);
  gpugate::cuda::check_launch();
}

void add_uncoalesced(const Arrays<float>& arrays, cudaStream_t stream) {
  const auto blocks = static_cast<unsigned>(blocks_to_cover(arrays.size / lanes, threads));
  uncoalesced_kernel<<<blocks, threads, 0, stream>>>(arrays);
  gpugate::cuda::check_launch();
}

void add_spilling(const Arrays<float>& arrays, cudaStream_t stream) {
  const auto blocks =
      static_cast<unsigned>(blocks_to_cover(arrays.size / lanes, threads * packs_in_flight));
  spilling_kernel<<<blocks, threads, 0, stream>>>(arrays);
  gpugate::cuda::check_launch();
}

}  // namespace vector_add::drills
