// A transpose of a square matrix over a 2D grid, through tiles in shared memory.
#include <gpugate/harness.hpp>
#include <numeric>
#include <vector>

namespace {

// The padding spreads a tile's column over all the banks of shared memory. With 0 the result is
// still right, and only the gate notices.
constexpr unsigned tile_padding = 1;
constexpr unsigned tile_side = 32;
constexpr unsigned block_rows = 8;

// `side` is a multiple of `tile_side`.
__global__ void transpose_kernel(const int* input, int* output, std::size_t side) {
  __shared__ int tile[tile_side][tile_side + tile_padding];
  const std::size_t left = std::size_t{blockIdx.x} * tile_side;
  const std::size_t top = std::size_t{blockIdx.y} * tile_side;
  for (unsigned step = 0; step < tile_side; step += block_rows) {
    const unsigned row = threadIdx.y + step;
    tile[row][threadIdx.x] = input[(top + row) * side + left + threadIdx.x];
  }
  __syncthreads();
  for (unsigned step = 0; step < tile_side; step += block_rows) {
    const unsigned row = threadIdx.y + step;
    output[(left + row) * side + top + threadIdx.x] = tile[threadIdx.x][row];
  }
}

void transpose(gpugate::Bench& bench) {
  const std::size_t side = bench.size();
  std::vector<int> matrix(side * side);
  std::iota(matrix.begin(), matrix.end(), 0);
  const gpugate::cuda::DeviceBuffer<int> input(matrix);
  const gpugate::cuda::DeviceBuffer<int> output(matrix.size());
  const dim3 grid(side / tile_side, side / tile_side);
  const dim3 block(tile_side, block_rows);

  bench.bytes(input.bytes() + output.bytes());
  bench.measure([&](cudaStream_t stream) {
    transpose_kernel<<<grid, block, 0, stream>>>(input.data(), output.data(), side);
    gpugate::cuda::check_launch();
  });
  const auto result = output.to_host();
  for (std::size_t i = 0; i < result.size(); ++i) {
    bench.check(result[i] == static_cast<int>(i % side * side + i / side));
  }
}
GPUGATE_BENCHMARK(transpose, 2048);

}  // namespace
