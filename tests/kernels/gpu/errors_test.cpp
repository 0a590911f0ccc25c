#include "kernel_check.hpp"
#include "wrong_kernels.hpp"

namespace vector_add {
namespace {

using Errors = gpugate::GpuTest;
using gpugate::cuda::InvalidLaunch;

void expect_next_call_works() {
  EXPECT_TRUE(adds_exactly(kernels<float>.front(), random_case<float>(100)));
}

TEST_F(Errors, ABadShapeIsAnInvalidLaunch) {
  Case<float> given = random_case<float>(100);
  for (const Shape shape : {Shape{0, 1}, Shape{1025, 1}, Shape{32, 0}, Shape{32, 1ULL << 32}}) {
    given.shape = shape;
    for (const Kernel<float>& kernel : kernels<float>) {
      EXPECT_THROW(adds_exactly(kernel, given), InvalidLaunch) << kernel.name;
    }
  }
  expect_next_call_works();
}

TEST_F(Errors, AThreadForEachElementRefusesTooSmallAGrid) {
  EXPECT_THROW(add_per_element<float>({nullptr, nullptr, nullptr, 33}, {32, 1}, nullptr),
               InvalidLaunch);
}

// These two make the runtime fail on purpose, which compute-sanitizer reports.
using RuntimeErrors = gpugate::GpuTest;

TEST_F(RuntimeErrors, AShapeThatTheRuntimeRefusesIsAnInvalidLaunch) {
  EXPECT_THROW(launch_unchecked(2048), InvalidLaunch);
  expect_next_call_works();
}

TEST_F(RuntimeErrors, TooLargeAnAllocationIsOutOfMemory) {
  EXPECT_THROW(gpugate::cuda::DeviceBuffer<float>(1ULL << 42), gpugate::cuda::OutOfMemory);
  EXPECT_THROW(gpugate::cuda::DeviceBuffer<float>(SIZE_MAX / 2), gpugate::cuda::OutOfMemory);
  expect_next_call_works();
}

}  // namespace
}  // namespace vector_add
