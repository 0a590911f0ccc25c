// The seven-point Laplacian of a cube over a 3D grid. Cells on the faces are zero.
#include <gpugate/harness.hpp>
#include <vector>

namespace {

__global__ void laplacian_kernel(const float* field, float* output, unsigned side) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= side || y >= side || z >= side) {
    return;
  }
  const std::size_t plane = std::size_t{side} * side;
  const std::size_t i = z * plane + std::size_t{y} * side + x;
  const bool inside = min(x, min(y, z)) > 0 && max(x, max(y, z)) < side - 1;
  output[i] = inside ? field[i - 1] + field[i + 1] + field[i - side] + field[i + side] +
                           field[i - plane] + field[i + plane] - 6 * field[i]
                     : 0;
}

template <typename Formula>
std::vector<float> cube_of(unsigned side, Formula formula) {
  std::vector<float> cube(std::size_t{side} * side * side);
  for (unsigned i = 0; i < cube.size(); ++i) {
    cube[i] = static_cast<float>(formula(i % side, i / side % side, i / side / side));
  }
  return cube;
}

void stencil(gpugate::Bench& bench) {
  const auto side = static_cast<unsigned>(bench.size());
  // Its Laplacian is known, differs from cell to cell, and is exact in floats at this size.
  const gpugate::cuda::DeviceBuffer<float> field(
      cube_of(side, [](unsigned x, unsigned y, unsigned z) { return x * y * y + z * z; }));
  const gpugate::cuda::DeviceBuffer<float> output(field.size());
  const dim3 block(32, 4, 2);
  const dim3 grid((side + 31) / 32, (side + 3) / 4, (side + 1) / 2);

  bench.bytes(field.bytes() + output.bytes());
  bench.measure([&](cudaStream_t stream) {
    laplacian_kernel<<<grid, block, 0, stream>>>(field.data(), output.data(), side);
    gpugate::cuda::check_launch();
  });
  const auto inner = [&](unsigned at) { return at > 0 && at < side - 1; };
  bench.check(output.to_host() == cube_of(side, [&](unsigned x, unsigned y, unsigned z) {
                return inner(x) && inner(y) && inner(z) ? 2 * x + 2 : 0;
              }));
}
GPUGATE_BENCHMARK(stencil, 128);

}  // namespace
