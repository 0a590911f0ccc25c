#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/error.hpp"

namespace gpugate {

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto reason = cuda::why_no_gpu()) {
      GTEST_SKIP() << *reason;
    }
  }
};

// Skips, with the reason, where the card, its memory or the user rules `body` out.
template <typename Body>
void run_or_skip(const Body& body) {
  try {
    body();
  } catch (const cuda::Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
}

// The sizes above 2^24 run only with GPUGATE_FULL=1.
inline bool runs_full_sizes() {
  const char* setting = std::getenv("GPUGATE_FULL");
  return setting != nullptr && std::string_view(setting) == "1";
}

}  // namespace gpugate
