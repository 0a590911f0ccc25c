#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "fake_runtime.hpp"
#include "vector_add/modes/memory_modes.hpp"
#include "vector_add/pattern.hpp"

namespace vector_add {

class FakeCard : public testing::Test {
 protected:
  void SetUp() override {
    // Safe on a shared runner: this program holds no real runtime.
    unsetenv("GPUGATE_NO_MANAGED");
    fake_runtime::reset();
  }

  void TearDown() override { EXPECT_EQ(fake_runtime::live_allocations(), 0U); }
};

// The CPU loop, queued as a kernel would be.
inline Operation fake_add() {
  return {sizeof(float),
          [](const void* a, const void* b, void* out, std::size_t size, cudaStream_t stream) {
            fake_runtime::queue("launch", stream, [=] {
              add_serial<float>({static_cast<const float*>(a), static_cast<const float*>(b),
                                 static_cast<float*>(out), size});
            });
          }};
}

}  // namespace vector_add
