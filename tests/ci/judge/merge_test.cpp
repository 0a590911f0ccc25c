#include <gmock/gmock.h>

#include "judge/judge.hpp"
#include "judge/simulated_machine.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

VerdictPart shard_part(int index, int count, const std::string& gpu = "Card A", double change = 0) {
  Runner runner;
  runner.fingerprint.gpu = gpu;
  runner.fingerprint.commit = "abc";
  const Suite suite{{.name = "row/" + std::to_string(index)}};
  const Sides sides = runner.interleaved(suite, slowed(suite, change));
  VerdictPart part{"shard.json", judge(sides.base, sides.head, {.shard = Shard{index, count}})};

  return part;
}

TEST(Merge, JoinsShardsUnderOneBudget) {
  const Verdict merged = merge_verdicts({shard_part(2, 2), shard_part(1, 2)});
  EXPECT_EQ(render::headline_of(merged),
            "Nothing is slower, with 2 of 2 benchmarks judged (2 same).");
  EXPECT_DOUBLE_EQ(merged.false_alarm_budget, 0.001);
  EXPECT_EQ(merged.machines.size(), 1);
  EXPECT_FALSE(merged.shard);
}

TEST(Merge, KeepsARegression) {
  EXPECT_EQ(merge_verdicts({shard_part(1, 2), shard_part(2, 2, "Card A", 0.02)}).verdict,
            Outcome::regression);
}

TEST(Merge, IsBrokenByAMissingDoubledOrForeignShard) {
  EXPECT_THAT(texts_of(merge_verdicts({shard_part(1, 3), shard_part(3, 3)}).failures),
              testing::ElementsAre("shard 2/3 is missing"));
  EXPECT_THAT(
      texts_of(merge_verdicts({shard_part(1, 2), shard_part(2, 2), shard_part(2, 2)}).failures),
      Contains(HasSubstr("shard 2/2 is doubled")));
  EXPECT_EQ(merge_verdicts({shard_part(1, 2), shard_part(2, 3)}).verdict, Outcome::broken);
  EXPECT_EQ(merge_verdicts({shard_part(1, 2'000'000'000)}).failures.size(), 21);
  EXPECT_EQ(merge_verdicts({}).verdict, Outcome::broken);
}

TEST(Merge, IsBrokenByARowJudgedTwice) {
  VerdictPart second = shard_part(2, 2);
  second.verdict.benchmarks[0].name = "row/1";
  EXPECT_THAT(texts_of(merge_verdicts({shard_part(1, 2), second}).failures),
              Contains(HasSubstr("judged twice")));
}

TEST(Merge, IsBrokenByDifferentCommits) {
  VerdictPart second = shard_part(2, 2);
  second.verdict.machines[0].head.commit = "def";
  EXPECT_THAT(texts_of(merge_verdicts({shard_part(1, 2), second}).failures),
              Contains(HasSubstr("different commits")));
}

TEST(Merge, AcceptsAShardWithNoRows) {
  VerdictPart empty{"empty.json", judge({}, {}, {.shard = Shard{2, 2}})};

  const Verdict merged = merge_verdicts({empty, shard_part(1, 2)});
  EXPECT_EQ(merged.verdict, Outcome::pass);
  EXPECT_EQ(merged.machines.size(), 1);
}

TEST(Merge, KeepsGpuModelsApartAndWantsEveryShardOfEach) {
  std::vector parts{shard_part(1, 2), shard_part(2, 2), shard_part(1, 2, "Card B")};
  EXPECT_THAT(texts_of(merge_verdicts(parts).failures),
              testing::ElementsAre("card-b: shard 2/2 is missing"));
  parts.push_back(shard_part(2, 2, "Card B"));
  const Verdict merged = merge_verdicts(parts);
  EXPECT_EQ(render::headline_of(merged),
            "Nothing is slower, with 4 of 4 benchmarks judged (4 same).");
  EXPECT_EQ(merged.benchmarks.back().machine, "card-b");
}

TEST(Merge, AcceptsOneSuiteDealtToSeveralModels) {
  EXPECT_EQ(merge_verdicts({shard_part(1, 2), shard_part(2, 2, "Card B")}).verdict, Outcome::pass);
}

TEST(Merge, DoesNotLetOneModelPassForAnotherThatWasNotJudged) {
  const VerdictPart unjudged{"new.json", judge({}, Runner().side({{}}), {})};
  EXPECT_EQ(merge_verdicts({shard_part(1, 1), unjudged}).verdict, Outcome::inconclusive);
}

TEST(Merge, NeverImprovesOnWhatAPartStates) {
  VerdictPart part = shard_part(1, 1);
  part.verdict.verdict = Outcome::broken;
  EXPECT_EQ(merge_verdicts({part}).verdict, Outcome::broken);
}

}  // namespace
}  // namespace gpugate::judge
