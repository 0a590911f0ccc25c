#include <random>

#include "kernel_check.hpp"
#include "vector_add/device_pattern.hpp"

namespace vector_add {
namespace {

using gpugate::cuda::DeviceBuffer;
using Classic = gpugate::GpuTest;

TEST_F(Classic, FiftyThousandRandomFloatsAreWithinTolerance) {
  std::mt19937 random(5);
  std::vector<float> a(50'000);
  std::vector<float> b(a.size());
  for (std::vector<float>* values : {&a, &b}) {
    std::ranges::generate(*values, [&] { return std::generate_canonical<float, 24>(random); });
  }
  for_each_kernel<float>([&](const Kernel<float>& kernel) {
    const DeviceBuffer<float> device_a(a);
    const DeviceBuffer<float> device_b(b);
    const DeviceBuffer<float> out(std::vector(a.size(), -1.0F));
    kernel.launch({device_a.data(), device_b.data(), out.data(), a.size()}, {}, nullptr);
    const std::vector<float> sums = out.to_host();
    for (std::size_t i = 0; i < a.size(); ++i) {
      ASSERT_NEAR(sums[i], double{a[i]} + b[i], 1e-5) << kernel.name << " at " << i;
    }
  });
}

TEST_F(Classic, AQuarterBillionConstantsAllGiveTheirSum) {
  if (!gpugate::runs_full_sizes()) {
    GTEST_SKIP() << "runs with GPUGATE_FULL=1";
  }
  for_each_kernel<float>([](const Kernel<float>& kernel) {
    constexpr std::size_t size = 1 << 28;
    const DeviceBuffer<float> a(size);
    const DeviceBuffer<float> b(size);
    const DeviceBuffer<float> out(size);
    fill_repeating_on_device(a.data(), size, std::vector(4096, 66.66F));
    fill_repeating_on_device(b.data(), size, std::vector(4096, 77.77F));
    fill_repeating_on_device(out.data(), size, std::vector(4096, 0.0F));
    kernel.launch({a.data(), b.data(), out.data(), size}, {}, nullptr);
    EXPECT_EQ(count_differences_on_device(out.data(), size, std::vector(4096, 66.66F + 77.77F)), 0U)
        << kernel.name;
  });
}

}  // namespace
}  // namespace vector_add
