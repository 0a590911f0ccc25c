#include <gtest/gtest.h>

#include "model/fingerprint.hpp"
#include "support/text.hpp"

namespace gpugate::model {
namespace {

TEST(MachineClass, IsTheModelMigProfileAndPowerLimit) {
  Fingerprint card{.gpu = "NVIDIA H100 80GB HBM3", .mig = "off", .power_limit = "700 W"};
  EXPECT_EQ(machine_class(card), "nvidia-h100-80gb-hbm3-700w");
  card.mig = "3g.40gb";
  EXPECT_EQ(machine_class(card), "nvidia-h100-80gb-hbm3-mig-3g-40gb-700w");
}

TEST(MachineClass, IsTheCpuWithoutAGpu) {
  EXPECT_EQ(machine_class({.gpu = "none", .cpu = "../Xeon(R) 8480+"}), "cpu-xeon-r-8480");
  EXPECT_EQ(machine_class({}), "unknown");
}

TEST(HostId, IsTheSameInEveryRelease) { EXPECT_EQ(stable_hash_text("a"), "af63dc4c8601ec8c"); }

}  // namespace
}  // namespace gpugate::model
