#include "protocol/machine.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace gpugate::harness {
namespace {

std::string cpu_named_in(const std::string& text) {
  std::istringstream cpuinfo(text);
  return protocol::cpu_name(cpuinfo);
}

std::string arm_core(const std::string& part) {
  return "processor\t: 0\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8\n"
         "CPU variant\t: 0x0\nCPU part\t: " +
         part + "\nCPU revision\t: 1\n\n";
}

TEST(CpuName, IsTheModelNameWhereThereIsOne) {
  EXPECT_EQ(cpu_named_in("model\t\t: 143\nmodel name\t: Intel(R) Xeon(R)  8480+ \nflags\t\t:\n"),
            "Intel(R) Xeon(R)  8480+");
}

TEST(CpuName, OnArm64ListsEachKindOfCoreOnceInAFixedOrder) {
  EXPECT_EQ(cpu_named_in(arm_core("0xd4f") + arm_core("0xd4f")), "Arm 0x41:0xd4f");
  EXPECT_EQ(cpu_named_in(arm_core("0xd87") + arm_core("0xd85") + arm_core("0xd87")),
            "Arm 0x41:0xd85 + 0x41:0xd87");
}

TEST(CpuName, IsEmptyWhereNothingTells) {
  EXPECT_EQ(cpu_named_in(""), "");
  EXPECT_EQ(cpu_named_in("processor\t: 0\n\nmodel name\t:\n"), "");
}

}  // namespace
}  // namespace gpugate::harness
