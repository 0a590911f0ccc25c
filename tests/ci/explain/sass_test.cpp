#include <fmt/format.h>
#include <gtest/gtest.h>
#include <vector>

#include "explain/sass.hpp"
#include "formats/evidence/evidence.hpp"

namespace gpugate::explain {
namespace {

// Laid out as cuobjdump 13.0 prints a cubin.
std::string listing_of(const std::vector<std::string>& instructions, int first_address = 0) {
  std::string listing = R"sass(
Resource usage:
 Common:
  GLOBAL:16 CONSTANT[4]:8
 Function helper:
  REG:0 STACK:0 SHARED:0 LOCAL:0 TEXTURE:0 SURFACE:0 SAMPLER:0
 Function add:
  REG:14 STACK:96 SHARED:1088 LOCAL:0 CONSTANT[0]:544 TEXTURE:0 SURFACE:0 SAMPLER:0

	code for sm_90
	.target	sm_90

		Function : helper
        /*0000*/                   LDG.E R2, desc[UR6][R2.64+0x4] ;  /* 0x0000040602027981 */
		..........

		Function : add
	.headerflags	@"EF_CUDA_SM90 EF_CUDA_VIRTUAL_SM(EF_CUDA_SM90)"
)sass";
  int address = first_address;
  for (const auto& instruction : instructions) {
    listing +=
        fmt::format("        /*{0:04x}*/   {1} ;   /* 0x{0:016x} */\n", address, instruction);
    listing += "                                    /* 0x000fe20000000800 */\n";
    address += 16;
  }
  return listing + "\t\t..........\n";
}

CompiledKernel compiled_from(const std::vector<std::string>& instructions, int first_address = 0) {
  return parse_cuobjdump(listing_of(instructions, first_address)).at("add");
}

TEST(Sass, ReadsAKernelsResourcesAndLeavesOutDeviceFunctions) {
  const auto kernels = parse_cuobjdump(listing_of({"EXIT", "NOP", "NOP"}));
  ASSERT_EQ(kernels.size(), 1);
  const CompiledKernel& kernel = kernels.at("add");
  EXPECT_EQ(kernel.architecture, "sm_90");
  EXPECT_EQ(kernel.instructions, 1);
  EXPECT_EQ(kernel.registers, 14);
  EXPECT_EQ(kernel.stack_bytes, 96);
  EXPECT_EQ(kernel.shared_bytes, 1088);
}

TEST(Sass, CountsGlobalAccessesByWidthAndLocalOnesApart) {
  const CompiledKernel kernel = compiled_from(
      {"LDG.E.128.CONSTANT R8, desc[UR4][R4.64]", "@!P0 LDG.E.LTC128B R8, desc[UR4][R4.64]",
       "LDG.E.S8 R0, [R2.64]", "LD.E.64 R0, [R2.64]", "LDGSTS.E.BYPASS.128 [R1], [R2.64]",
       "STG.E.U16 [R2.64], R9", "STG.E.ENL2.256 [R2.64], R8, R12", "LDS.128 R4, [R6]",
       "LDC.64 R4, c[0x0][0x218]", "LDGDEPBAR", "STL.64 [R1], R4", "LDL R4, [R1]",
       "LDL.LU R5, [R1]"});
  EXPECT_EQ(kernel.loads, (AccessWidths{{8, 1}, {32, 1}, {64, 1}, {128, 2}}));
  EXPECT_EQ(kernel.stores, (AccessWidths{{16, 1}, {256, 1}}));
  EXPECT_EQ(kernel.local_loads, 2);
  EXPECT_EQ(kernel.local_stores, 1);
}

TEST(Sass, HashIgnoresAddressesSymbolsAndPadding) {
  EXPECT_EQ(
      compiled_from({"LDC.64 R2, c[0x4][RZ]", "CALL.ABS.NOINC 0x0", "MOV R4, 32@lo(a)"}).hash,
      compiled_from({"LDC.64 R2, c[0x4][0x18]", "CALL.ABS.NOINC 0x700", "MOV R4, 32@lo(b)", "NOP"},
                    0x400)
          .hash);
}

TEST(Sass, ListsTheInstructionsWithoutPadding) {
  EXPECT_EQ(compiled_from({"@P0 MOV R1, 0x1", "EXIT", "NOP"}).listing, "@P0 MOV R1, 0x1\nEXIT\n");
}

TEST(Sass, HashSeesOperandsPredicatesAndOrder) {
  const std::string hash = compiled_from({"MOV R1, 0x1", "EXIT"}).hash;
  EXPECT_NE(hash, compiled_from({"MOV R1, 0x2", "EXIT"}).hash);
  EXPECT_NE(hash, compiled_from({"MOV R1, 0x1", "@P0 EXIT"}).hash);
  EXPECT_NE(hash, compiled_from({"EXIT", "MOV R1, 0x1"}).hash);
}

TEST(Sass, ReadsAListingThatIsCutAnywhere) {
  const std::string listing = listing_of({"@P0 LDG.E R2, c[0x4][0x8]", "BRA `(.L_x_1)"});
  for (std::size_t length = 0; length < listing.size(); ++length) {
    EXPECT_LE(parse_cuobjdump(listing.substr(0, length))["add"].instructions, 2);
  }
}

TEST(Sass, NamesakesAddUpInEitherOrder) {
  const CompiledKernel one = compiled_from({"LDG.E R0, [R2.64]"});
  const CompiledKernel two = compiled_from({"LDG.E.64 R0, [R2.64]", "EXIT"});
  CompiledKernel forward = one;
  CompiledKernel backward = two;
  formats::add_namesake(forward, two);
  formats::add_namesake(backward, one);
  EXPECT_EQ(forward, backward);
  EXPECT_EQ(forward.instructions, 3);
}

}  // namespace
}  // namespace gpugate::explain
