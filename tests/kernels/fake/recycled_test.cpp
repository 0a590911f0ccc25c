#include "vector_add/modes/recycled.hpp"

#include <gtest/gtest.h>

#include "gpugate/cuda/buffer.hpp"

namespace vector_add {
namespace {

struct CountedMemory : gpugate::cuda::PageableMemory {
  static inline int allocations = 0;

  static void* allocate(std::size_t bytes) {
    ++allocations;
    return PageableMemory::allocate(bytes);
  }
};

TEST(Recycled, HandsOutOnlyFreeArraysOfTheSameSize) {
  using Array = gpugate::cuda::Buffer<char, Recycled<CountedMemory>>;
  recycles_host_arrays = true;
  const char* const first = Array(100).data();
  const Array larger(200);
  const Array second(100);
  const Array third(100);
  recycles_host_arrays = false;
  EXPECT_EQ(second.data(), first);
  EXPECT_NE(third.data(), first);
  EXPECT_EQ(CountedMemory::allocations, 3);
}

}  // namespace
}  // namespace vector_add
