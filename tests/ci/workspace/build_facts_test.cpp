#include <gtest/gtest.h>

#include "support/files.hpp"
#include "workspace/build_facts.hpp"

namespace gpugate::workspace {
namespace {

Fingerprint facts_under(const std::string& settings, const std::string& flag_file = "",
                        const std::string& flags = "") {
  const TemporaryFolder build;
  write_file(build.path() / "CMakeFiles/TargetDirectories.txt",
             (build.path() / "bench.dir").string() + '\n');
  if (!flag_file.empty()) {
    write_file(build.path() / flag_file, flags);
  }
  write_file(build.path() / "CMakeCache.txt",
             settings +
                 "\nCMAKE_CACHE_MAJOR_VERSION:INTERNAL=3\nCMAKE_CACHE_MINOR_VERSION:INTERNAL="
                 "25\nCMAKE_CACHE_PATCH_VERSION:INTERNAL=1\n");
  write_file(build.path() / "CMakeFiles/3.25.1/CMakeCXXCompiler.cmake",
             "set(CMAKE_CXX_COMPILER_ID \"GNU\")\nset(CMAKE_CXX_COMPILER_VERSION \"12.2.0\")\n");
  return build_facts_of(build.path() / "bin/bench");
}

TEST(BuildFacts, ComeFromTheCacheAboveTheProgram) {
  const Fingerprint facts = facts_under("CMAKE_BUILD_TYPE:STRING=Release");
  EXPECT_EQ(facts.compiler, "GNU 12.2.0");
  EXPECT_EQ(facts.build_type, "Release");
  EXPECT_NE(facts.optimized, false);
}

TEST(BuildFacts, CallADebugBuildUnoptimisedUnlessItsFlagsOptimise) {
  EXPECT_EQ(facts_under("CMAKE_BUILD_TYPE:STRING=Debug").optimized, false);
  EXPECT_EQ(facts_under("CMAKE_BUILD_TYPE:STRING=Debug\nCMAKE_CXX_FLAGS:STRING=-O2").optimized,
            true);
}

TEST(BuildFacts, CallABuildOfNoTypeUnoptimisedUnlessTheProjectAddsFlags) {
  const std::string no_type = "CMAKE_BUILD_TYPE:STRING=";
  for (const char* file : {"build.ninja", "bench.dir/flags.make"}) {
    EXPECT_EQ(facts_under(no_type, file, "FLAGS = -Wall -O0\n").optimized, false);
    EXPECT_EQ(facts_under(no_type, file, "FLAGS = -Wall -O3\n").optimized, std::nullopt);
  }
  EXPECT_EQ(facts_under(no_type).optimized, std::nullopt);
}

}  // namespace
}  // namespace gpugate::workspace
