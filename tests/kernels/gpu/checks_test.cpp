#include <gmock/gmock.h>

#include "kernel_check.hpp"
#include "vector_add/device_pattern.hpp"
#include "wrong_kernels.hpp"

namespace vector_add {
namespace {

using Checks = gpugate::GpuTest;
using testing::HasSubstr;

std::string complaint_about(const Kernel<float>& kernel) {
  return adds_exactly(kernel, random_case<float>(7919)).message();
}

TEST_F(Checks, CatchADroppedTail) {
  EXPECT_THAT(complaint_about(drops_the_tail), HasSubstr("out[7916]"));
}

TEST_F(Checks, CatchAnOverrunByOne) {
  EXPECT_THAT(complaint_about(overruns_by_one), HasSubstr("out[7919]"));
}

TEST_F(Checks, CatchAWrongStride) {
  EXPECT_THAT(complaint_about(strides_wrongly), HasSubstr("out[1024]"));
}

TEST_F(Checks, OnTheDeviceCatchTheSameInLargeArrays) {
  for (const Kernel<float>& kernel : {drops_the_tail, strides_wrongly}) {
    const DeviceProblem<float> problem(1'000'003);
    kernel.launch(problem.arrays(), {}, nullptr);
    EXPECT_FALSE(problem.is_solved()) << kernel.name;
  }
}

}  // namespace
}  // namespace vector_add
