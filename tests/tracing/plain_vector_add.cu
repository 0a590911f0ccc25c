// Vector add as a first CUDA program has it, with no harness: something for `gpugate profile`.
// Usage: plain_vector_add [ELEMENTS [reset]]

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

__global__ void add(const float* a, const float* b, float* sum, std::size_t size) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < size) {
    sum[index] = a[index] + b[index];
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int exit_no_gpu = 77;
  constexpr unsigned block = 256;
  if (int cards = 0; cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
    return exit_no_gpu;
  }
  const std::size_t size = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : std::size_t{1} << 28;
  const std::size_t bytes = size * sizeof(float);
  const std::vector<float> a(size, 66.66F);
  const std::vector<float> b(size, 77.77F);
  std::vector<float> sum(size);

  float* device = nullptr;
  check(cudaMalloc(&device, 3 * bytes));
  check(cudaMemcpy(device, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device + size, b.data(), bytes, cudaMemcpyHostToDevice));
  add<<<(size + block - 1) / block, block>>>(device, device + size, device + 2 * size, size);
  check(cudaGetLastError());
  check(cudaMemcpy(sum.data(), device + 2 * size, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  if (argc > 2) {
    check(cudaDeviceReset());
  }
  return sum.front() == a.front() + b.front() && sum.back() == sum.front() ? 0 : 1;
}
