#include <gmock/gmock.h>
#include <cmath>

#include "judge/judge.hpp"
#include "judge/simulated_machine.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Suite one_kernel{{}};
const Suite two_kernels{{.name = "a"}, {.name = "b"}};

Verdict judged(const Sides& sides, const Experiment& options = {}) {
  return judge(sides.base, sides.head, options);
}

Sides with_times(const std::vector<double>& base, const std::vector<double>& head) {
  Sides sides = Runner().interleaved(one_kernel, one_kernel, static_cast<int>(base.size()));
  for (std::size_t index = 0; index < base.size(); ++index) {
    sides.base.processes[index].rows[0].repetition_seconds = {base[index]};
    sides.head.processes[index].rows[0].repetition_seconds = {head[index]};
  }
  return sides;
}

void set_status(Side& side, RowStatus status) {
  for (Process& process : side.processes) {
    process.rows[0] = {.name = process.rows[0].name, .status = status, .message = "because"};
  }
}

TEST(Judge, PassesUnchangedCodeAndSaysWhatItWouldHaveCaught) {
  const Verdict verdict = judged(Runner().interleaved(two_kernels, two_kernels));
  EXPECT_EQ(render::headline_of(verdict),
            "Nothing is slower, with 2 of 2 benchmarks judged (2 same).");
  EXPECT_TRUE(verdict.interleaved);
  EXPECT_THAT(*verdict.benchmarks[0].detectable, testing::DoubleNear(0.006, 0.001));
  EXPECT_EQ(verdict.benchmarks[0].allowance, 0);
}

TEST(Judge, CatchesOnePercentAndNamesTheRow) {
  const Verdict verdict = judged(Runner().interleaved(two_kernels, slowed(two_kernels, 0.01, "b")));
  EXPECT_EQ(verdict.verdict, Outcome::regression);
  EXPECT_THAT(render::headline_of(verdict), HasSubstr("b is"));
  const RowVerdict& row = row_named(verdict, "b");
  EXPECT_NEAR(*row.change, 0.01, 0.001);
  EXPECT_NEAR(*row.head_seconds / *row.base_seconds - 1, *row.change, 1e-12);
  EXPECT_LT(row.low, 0.01);
  EXPECT_GT(row.high, 0.01);
}

TEST(Judge, ReadsChangesAgainstTheThreshold) {
  const auto outcome_at = [](double change) {
    return judged(Runner().interleaved(one_kernel, slowed(one_kernel, change)))
        .benchmarks[0]
        .verdict;
  };
  EXPECT_EQ(outcome_at(-0.01), RowOutcome::faster);
  EXPECT_EQ(outcome_at(-0.003), RowOutcome::same);
  EXPECT_EQ(outcome_at(0.003), RowOutcome::same);
  EXPECT_EQ(outcome_at(0.0053), RowOutcome::inconclusive);
}

TEST(Judge, AdvisesABlindLimitForANoisyRow) {
  const Suite noisy{{.noise = normal(0.1)}};
  const Verdict verdict = judged(Runner().interleaved(noisy, noisy));
  EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
  EXPECT_THAT(render::text_of(verdict.benchmarks[0].reason), HasSubstr("blind_limit of"));
}

TEST(Judge, DecidesOnZeroSpread) {
  EXPECT_EQ(judged(with_times({1, 1, 1}, {1, 1, 1})).verdict, Outcome::pass);
  EXPECT_EQ(judged(with_times({1, 1, 1}, {1.05, 1.05, 1.05})).verdict, Outcome::regression);
}

TEST(Judge, DoesNotTakeOneTimerTickForASlowdown) {
  const std::vector<double> base{50, 50, 50, 50, 50, 49};
  EXPECT_NE(judged(with_times(base, std::vector(6, 51.0))).verdict, Outcome::regression);
  EXPECT_EQ(judged(with_times(base, std::vector(6, 53.0))).verdict, Outcome::regression);
}

TEST(Judge, KeepsFiguresFiniteForAbsurdTimes) {
  const RowVerdict row = judged(with_times({1e-300, 1e300}, {1e300, 1e-300})).benchmarks[0];
  EXPECT_TRUE(std::isfinite(*row.high));
  EXPECT_NE(row.verdict, RowOutcome::same);
}

TEST(Judge, FailsADoubledTimeWithAnyNumberOfProcesses) {
  for (const int processes : {1, 2, 3, 4, 5, 10}) {
    for (const int repetitions : {1, 2, 9}) {
      const Suite suite = copies({.noise = normal(0.02),
                                  .host_bound = true,
                                  .repetitions = repetitions,
                                  .repetition_deviation = 0.02},
                                 20);
      const Verdict verdict =
          judged(Runner().one_after_the_other(suite, slowed(suite, 1), processes));
      EXPECT_GE(count_of(verdict, RowOutcome::slower), 19) << processes << " of " << repetitions;
    }
  }
}

TEST(Judge, UsesTheRepetitionsOfALoneProcessAndSaysSo) {
  const Suite suite{{.repetitions = 9, .repetition_deviation = 0.002}};
  const Verdict verdict = judged(Runner().one_after_the_other(suite, suite, 1));
  EXPECT_EQ(verdict.verdict, Outcome::pass);
  EXPECT_THAT(texts_of(verdict.notes), Contains(HasSubstr("only one process")));
  EXPECT_EQ(judged(Runner().one_after_the_other(suite, slowed(suite, 0.1), 1)).verdict,
            Outcome::regression);
}

TEST(Judge, CannotPassOnOneNumberASide) {
  EXPECT_EQ(judged(with_times({1}, {1})).verdict, Outcome::inconclusive);
  EXPECT_EQ(judged(with_times({1}, {1.1})).verdict, Outcome::inconclusive);
}

TEST(Judge, IsBrokenByAnErrorInOneProcessEvenBesideASlowdown) {
  Sides sides = Runner().interleaved(two_kernels, slowed(two_kernels, 1));
  sides.head.processes[4].rows[0] = {.name = "a", .status = RowStatus::error, .message = "wrong"};
  const Verdict verdict = judged(sides);
  EXPECT_EQ(verdict.verdict, Outcome::broken);
  EXPECT_EQ(render::text_of(row_named(verdict, "a").reason), "wrong");
}

TEST(Judge, CannotCompareARowThatTheBaseFailed) {
  Sides sides = Runner().interleaved(two_kernels, two_kernels);
  set_status(sides.base, RowStatus::error);
  EXPECT_EQ(judged(sides).verdict, Outcome::inconclusive);
}

TEST(Judge, MissesASkippedRowAndLeavesOneThatIsSwitchedOffOpen) {
  Sides sides = Runner().interleaved(two_kernels, two_kernels);
  set_status(sides.head, RowStatus::skipped);
  EXPECT_EQ(row_named(judged(sides), "a").verdict, RowOutcome::missing);
  set_status(sides.head, RowStatus::switched_off);
  EXPECT_TRUE(is_open(judged(sides)));
}

TEST(Judge, DoesNotPassARowThatOnlyTheHeadSkipsAtTimes) {
  Sides sides = Runner().interleaved(two_kernels, two_kernels);
  Row& row = sides.head.processes.back().rows.front();
  row = {.name = row.name, .status = RowStatus::skipped, .message = "out of memory"};
  EXPECT_EQ(judged(sides).verdict, Outcome::inconclusive);
  sides.base.processes.front().rows.front() = row;
  EXPECT_EQ(judged(sides).verdict, Outcome::pass);
}

TEST(Judge, MissesAnAbsentRowUnlessTheFilterLeftItOut) {
  const Sides sides = Runner().interleaved(two_kernels, {two_kernels[0]});
  EXPECT_EQ(judged(sides).verdict, Outcome::broken);
  EXPECT_EQ(judged(sides, {.narrowed = true, .left_out = {"b"}}).verdict, Outcome::pass);
}

TEST(Judge, LetsNewRowsPassOnlyBesideJudgedOnes) {
  EXPECT_EQ(judged(Runner().interleaved({two_kernels[0]}, two_kernels)).verdict, Outcome::pass);
  EXPECT_EQ(judge({}, Runner().side(two_kernels), {}).verdict, Outcome::inconclusive);
}

TEST(Judge, IsBrokenByAnEmptyRun) {
  EXPECT_EQ(judge({}, {}, {}).verdict, Outcome::broken);
  Sides sides = Runner().interleaved(one_kernel, one_kernel);
  sides.head.processes[2].rows.clear();
  EXPECT_EQ(judged(sides).verdict, Outcome::broken);
}

TEST(Judge, DoubtsAnUnoptimisedBuild) {
  Runner runner;
  runner.fingerprint.optimized = false;
  EXPECT_THAT(texts_of(judged(runner.interleaved(one_kernel, one_kernel)).doubts),
              Contains(HasSubstr("without optimisation")));
}

TEST(Judge, GivesEachShardItsShareOfTheBudget) {
  const Sides sides = Runner().interleaved(one_kernel, one_kernel);
  const Verdict shard = judged(sides, {.shard = Shard{1, 4}});
  EXPECT_DOUBLE_EQ(shard.false_alarm_budget, 0.00025);
  EXPECT_GT(shard.benchmarks[0].high, judged(sides).benchmarks[0].high);
}

}  // namespace
}  // namespace gpugate::judge
