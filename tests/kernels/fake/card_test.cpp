#include <gtest/gtest.h>

#include "detail/device/card_context.hpp"
#include "detail/device/nvml.hpp"
#include "fake_card.hpp"
#include "gpugate/cuda/device.hpp"

namespace gpugate::harness {
namespace {

using CardFacts = vector_add::FakeCard;

TEST_F(CardFacts, AnIntegratedCardHasNoPeak) {
  EXPECT_GT(cuda::peak_bytes_per_second(), 0);
  fake_runtime::reset({.integrated = true});
  EXPECT_EQ(cuda::peak_bytes_per_second(), 0);
}

TEST_F(CardFacts, AWholeCardCountsAllItsOtherProcesses) {
  const Nvml nvml(uuid_of({.name = "NVIDIA H100"}));
  EXPECT_EQ(nvml.other_processes(), 4);
  EXPECT_EQ(nvml.facts().power_limit_watts, 700);
}

TEST_F(CardFacts, ASliceCountsItsOwnProcessesAndHasTheCardsPowerLimit) {
  const Nvml nvml(uuid_of({.name = "NVIDIA H100 MIG 1g.10gb"}));
  EXPECT_EQ(nvml.other_processes(), 1);
  EXPECT_EQ(nvml.facts().power_limit_watts, 700);
}

}  // namespace
}  // namespace gpugate::harness
