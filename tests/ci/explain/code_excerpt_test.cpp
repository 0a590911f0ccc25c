#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <string>
#include <vector>

#include "example_evidence.hpp"
#include "explain/explain.hpp"

namespace gpugate::explain {
namespace {

using testing::ElementsAre;

std::vector<CodeExcerpt> excerpts_between(const std::string& before, const std::string& now) {
  Side base{.evidence = example_evidence()};
  Side head = base;
  base.evidence.code["add(float*)"].listing = before;
  head.evidence.code["add(float*)"].listing = now;
  Verdict verdict{.benchmarks = {{.name = "job", .verdict = RowOutcome::slower}}};
  explain(verdict, base, head);
  return verdict.benchmarks[0].code_excerpts;
}

TEST(CodeExcerpts, PassOverRegistersOrderAndJumpTargets) {
  EXPECT_THAT(excerpts_between("FADD R1, R2.reuse, R3\n@P0 BRA 0x70\nLDG.E.128 R4, [R2.64]\nEXIT\n",
                               "@P1 BRA 0x90\nLDG.E R4, [R2.64]\nFADD R10, R7, R8\nEXIT\n"),
              ElementsAre(CodeExcerpt{"add", {"- LDG.E.128 R4, [R2.64]", "+ LDG.E R4, [R2.64]"}}));
}

TEST(CodeExcerpts, ShowRegistersWhereNothingElseChanged) {
  EXPECT_THAT(excerpts_between("MOV R1, R2\nEXIT\n", "MOV R1, R3\nEXIT\n"),
              ElementsAre(CodeExcerpt{"add", {"- MOV R1, R2", "+ MOV R1, R3"}}));
}

TEST(CodeExcerpts, AreShortAndKeepTheCostlyInstructions) {
  std::string longer;
  for (int step = 0; step < 100; ++step) {
    longer += "IADD3 R1, R1, " + std::to_string(step) + '\n';
  }
  const CodeExcerpt excerpt = excerpts_between("EXIT\n", longer + "STL [R1], R4\nEXIT\n").at(0);
  EXPECT_EQ(excerpt.lines.size(), 6);
  EXPECT_EQ(excerpt.lines.back(), "+ STL [R1], R4");
  EXPECT_EQ(excerpt.omitted, 95);
}

TEST(CodeExcerpts, AreAbsentForTheSameCodeOrABaseWithoutItsListing) {
  EXPECT_TRUE(excerpts_between("EXIT\n", "EXIT\n").empty());
  EXPECT_TRUE(excerpts_between("", "EXIT\n").empty());
}

}  // namespace
}  // namespace gpugate::explain
