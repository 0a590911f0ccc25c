// One kernel on the default stream, then two on streams of their own that wait for each other.
// It fails if a profiler runs those two one at a time.

namespace {

__device__ volatile int arrived[2];
__device__ int meetings;

__global__ void alone() { meetings = 0; }

__global__ void meet(int self) {
  constexpr long long patience_cycles = 2'000'000'000;
  const long long start = clock64();
  arrived[self] = 1;
  while (arrived[1 - self] == 0 && clock64() - start < patience_cycles) {
  }
  atomicAdd(&meetings, arrived[1 - self]);
}

}  // namespace

int main() {
  constexpr int exit_no_gpu = 77;
  if (int cards = 0; cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
    return exit_no_gpu;
  }
  alone<<<1, 1>>>();
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  if (cudaStreamCreate(&first) != cudaSuccess || cudaStreamCreate(&second) != cudaSuccess) {
    return 1;
  }
  meet<<<1, 1, 0, first>>>(0);
  meet<<<1, 1, 0, second>>>(1);
  int met = 0;
  return cudaMemcpyFromSymbol(&met, meetings, sizeof met) == cudaSuccess && met == 2 ? 0 : 1;
}
