// A library call: cuBLAS computes y = 2x + y in place. No CUDA compiler is needed for this file.
#include <cublas_v2.h>

#include <gpugate/harness.hpp>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace {

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(cublasGetStatusString(status));
  }
}

auto open_cublas() {
  cublasHandle_t handle = nullptr;
  check_cublas(cublasCreate(&handle));
  return std::unique_ptr<cublasContext, decltype(&cublasDestroy)>(handle, cublasDestroy);
}

void saxpy(gpugate::Bench& bench) {
  std::vector<float> values(bench.size());
  std::iota(values.begin(), values.end(), 0.0F);
  const gpugate::cuda::DeviceBuffer<float> x(values);
  const gpugate::cuda::DeviceBuffer<float> y(x.size());
  const auto cublas = open_cublas();
  const float two = 2;

  const auto work = [&](cudaStream_t stream) {
    check_cublas(cublasSetStream(cublas.get(), stream));
    check_cublas(
        cublasSaxpy(cublas.get(), static_cast<int>(x.size()), &two, x.data(), 1, y.data(), 1));
  };
  const auto restore_y = [&](cudaStream_t stream) {
    gpugate::cuda::copy_async(y.data(), x.data(), x.bytes(), stream);
  };
  bench.bytes(x.bytes() + 2 * y.bytes());
  bench.measure(work, {.prepare = restore_y});
  const auto result = y.to_host();
  for (std::size_t i = 0; i < result.size(); ++i) {
    bench.check(result[i] == 3 * values[i]);
  }
}
GPUGATE_BENCHMARK(saxpy, 1 << 22);

}  // namespace
