#include <algorithm>
#include <type_traits>

#include "vector_add/device_pattern.hpp"

namespace vector_add {

namespace cuda = gpugate::cuda;

// It shares no index arithmetic with the kernels that it checks.
template <typename Bits>
__global__ void count_differences(const Bits* array, std::size_t size, const Bits* period,
                                  std::size_t period_size, unsigned long long* count) {
  unsigned long long found = 0;
  for (std::size_t start = blockIdx.x * period_size; start < size;
       start += gridDim.x * period_size) {
    for (std::size_t i = threadIdx.x; i < period_size && start + i < size; i += blockDim.x) {
      found += array[start + i] != period[i] ? 1 : 0;
    }
  }
  if (found != 0) {
    atomicAdd(count, found);
  }
}

template <typename T>
void fill_repeating_on_device(T* array, std::size_t size, const std::vector<T>& period) {
  std::size_t filled = std::min(size, period.size());
  cuda::check(cudaMemcpy(array, period.data(), filled * sizeof(T), cudaMemcpyDefault));
  for (; filled < size; filled *= 2) {
    cuda::check(cudaMemcpy(array + filled, array, std::min(filled, size - filled) * sizeof(T),
                           cudaMemcpyDefault));
  }
}

template <typename T>
std::size_t count_differences_on_device(const T* array, std::size_t size,
                                        const std::vector<T>& period) {
  using Bits = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;
  const cuda::DeviceBuffer<T> expected(period);
  const cuda::DeviceBuffer<unsigned long long> count(std::vector{0ULL});
  count_differences<<<1024, 512>>>(reinterpret_cast<const Bits*>(array), size,
                                   reinterpret_cast<const Bits*>(expected.data()), period.size(),
                                   count.data());
  cuda::check_launch();
  return count.to_host().front();
}

#define INSTANTIATE(T)                                                          \
  template void fill_repeating_on_device<T>(std::add_pointer_t<T>, std::size_t, \
                                            const std::vector<T>&);             \
  template std::size_t count_differences_on_device<T>(const T*, std::size_t, const std::vector<T>&);
VECTOR_ADD_FOR_EACH_TYPE(INSTANTIATE)

}  // namespace vector_add
