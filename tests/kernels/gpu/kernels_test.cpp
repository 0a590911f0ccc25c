#include <limits>

#include "kernel_check.hpp"
#include "vector_add/device_pattern.hpp"

namespace vector_add {
namespace {

template <typename T>
class Kernels : public gpugate::GpuTest {};
TYPED_TEST_SUITE(Kernels, ElementTypes, ElementName);

template <typename T>
void expect_all_add(const Case<T>& given) {
  for_each_kernel<T>([&](const Kernel<T>& kernel) { EXPECT_TRUE(adds_exactly(kernel, given)); });
}

template <typename T>
void expect_all_solve(std::size_t size) {
  for_each_kernel<T>([&](const Kernel<T>& kernel) {
    const DeviceProblem<T> problem(size);
    kernel.launch(problem.arrays(), {}, nullptr);
    EXPECT_TRUE(problem.is_solved()) << kernel.name << " on " << size;
  });
}

template <typename T>
std::vector<T> extreme_values() {
  if constexpr (std::is_integral_v<T>) {
    return {0, 1, -1, INT32_MAX, INT32_MIN};
  } else if constexpr (std::is_same_v<T, __half>) {
    std::vector<T> values;
    for (const int bits : {0x0000, 0x0001, 0x03ff, 0x0400, 0x3c00, 0x7bff, 0x7c00, 0x7e00}) {
      values.emplace_back(__half_raw{static_cast<unsigned short>(bits)});
      values.emplace_back(__half_raw{static_cast<unsigned short>(bits | 0x8000)});
    }
    return values;
  } else {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values;
    for (const T value : {T{0}, Limits::denorm_min(), Limits::min() / 2, Limits::min(), T{1},
                          Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
      values.insert(values.end(), {value, -value});
    }
    return values;
  }
}

TYPED_TEST(Kernels, MatchTheCpuLoopAndLeaveTheGuardsUntouched) {
  for (const std::size_t size :
       {0,   1,   2,    3,    7,    8,    9,    31,   32,   33,     255,
        256, 257, 1023, 1024, 1025, 4095, 4096, 4097, 7919, 50'000, 104'729}) {
    expect_all_add(random_case<TypeParam>(size));
  }
}

TYPED_TEST(Kernels, TakeUnalignedPointers) {
  for (const std::size_t size : {1, 6, 1031}) {
    Case<TypeParam> given = random_case<TypeParam>(size);
    for (const std::array<std::size_t, 3> offsets : {std::array<std::size_t, 3>{1, 1, 1},
                                                     {3, 3, 3},
                                                     {7, 7, 7},
                                                     {1, 0, 0},
                                                     {0, 1, 0},
                                                     {0, 0, 1},
                                                     {1, 2, 3}}) {
      given.offsets = offsets;
      expect_all_add(given);
    }
  }
}

TYPED_TEST(Kernels, WriteInPlace) {
  Case<TypeParam> given = random_case<TypeParam>(50'021);
  for (const int input : {0, 1}) {
    for (const std::size_t offset : {0, 1}) {
      given.out_is_input = input;
      given.offsets = {offset, 0, 0};
      expect_all_add(given);
    }
  }
}

TYPED_TEST(Kernels, FollowTheCpuOnNanInfinitiesDenormalsAndOverflow) {
  Case<TypeParam> given;
  for (const TypeParam a : extreme_values<TypeParam>()) {
    for (const TypeParam b : extreme_values<TypeParam>()) {
      given.a.push_back(a);
      given.b.push_back(b);
    }
  }
  expect_all_add(given);
}

TYPED_TEST(Kernels, CoverTheDataWithGridsDownToOneThread) {
  Case<TypeParam> given = random_case<TypeParam>(10'007);
  given.offsets = {1, 1, 1};
  for (const Shape shape : {Shape{1, 1}, Shape{1, 3}, Shape{33, 2}, Shape{1024, 1}}) {
    given.shape = shape;
    for_each_kernel<TypeParam>([&](const Kernel<TypeParam>& kernel) {
      if (kernel.freedom == ShapeFreedom::threads_and_blocks) {
        EXPECT_TRUE(adds_exactly(kernel, given));
      }
    });
  }
}

TYPED_TEST(Kernels, MatchTheCpuLoopOnLargeArrays) {
  expect_all_solve<TypeParam>(16'777'213);  // a prime
  expect_all_solve<TypeParam>(1 << 24);
  if (gpugate::runs_full_sizes()) {
    expect_all_solve<TypeParam>(1 << 28);
  }
}

// In place, so that doubles fit an 80 GB card.
TYPED_TEST(Kernels, IndexPast32Bits) {
  if (!gpugate::runs_full_sizes()) {
    GTEST_SKIP() << "runs with GPUGATE_FULL=1";
  }
  gpugate::run_or_skip([] {
    constexpr std::size_t size = (1ULL << 32) + 100'003;
    const Pattern<TypeParam>& values = pattern<TypeParam>();
    const gpugate::cuda::DeviceBuffer<TypeParam> a(size);
    const gpugate::cuda::DeviceBuffer<TypeParam> b(size);
    fill_repeating_on_device(b.data(), size, values.b);
    for_each_kernel<TypeParam>([&](const Kernel<TypeParam>& kernel) {
      fill_repeating_on_device(a.data(), size, values.a);
      kernel.launch({a.data(), b.data(), a.data(), size}, {}, nullptr);
      EXPECT_EQ(count_differences_on_device(a.data(), size, values.sum), 0U) << kernel.name;
    });
  });
}

}  // namespace
}  // namespace vector_add
