#include <gmock/gmock.h>
#include <chrono>

#include "judge/judge.hpp"
#include "judge/simulated_machine.hpp"
#include "judge/statistics/conditions.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Suite kernel_and_copy{{.name = "kernel"},
                            {.name = "copy", .noise = normal(0.002), .host_bound = true}};

// One letter for each process, in the order run; a space starts the next second.
bool order_interleaves(std::string_view order) {
  std::vector<Process> processes(order.size());
  Processes base;
  Processes head;
  std::chrono::sys_seconds clock{};
  for (std::size_t index = 0; index < order.size(); ++index) {
    processes[index].started = clock;
    if (order[index] == ' ') {
      clock += std::chrono::seconds(1);
    } else {
      (order[index] == 'b' ? base : head).push_back(&processes[index]);
    }
  }
  return dates_interleave(base, head);
}

TEST(Dates, ShowWhetherTheSidesTookTurns) {
  EXPECT_TRUE(order_interleaves("b h h b b h h b"));
  EXPECT_TRUE(order_interleaves("bh bh bh bh"));
  EXPECT_FALSE(order_interleaves("b h"));
  EXPECT_FALSE(order_interleaves("b b b b h h h h"));
  EXPECT_FALSE(order_interleaves("bb bb bh hh hh"));
  EXPECT_FALSE(order_interleaves("b b b b b h h h h h h h h h h b b b b b"));
}

TEST(Baseline, CatchesOnePercentOnTheSameCard) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  EXPECT_EQ(judge(base, runner.side(kernel_and_copy), {}).verdict, Outcome::pass);
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 0.01)), {}).verdict,
            Outcome::regression);
}

TEST(Baseline, AllowsForTheHostsShiftsButNotForADoubledTime) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  const Verdict shifted = judge(base, runner.side(slowed(kernel_and_copy, 0.08, "copy")), {});
  EXPECT_EQ(shifted.verdict, Outcome::pass);
  EXPECT_EQ(row_named(shifted, "copy").verdict, RowOutcome::not_comparable);
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 1, "copy")), {}).verdict,
            Outcome::regression);
}

TEST(Baseline, FromAnotherCardJudgesOnlyKernelsAndFailsFourPercent) {
  for (const double slowness : {0.988, 1.0, 1.012}) {
    Runner runner;
    const Side base = runner.baseline(kernel_and_copy);
    runner.move_to_another_host(slowness);
    const Verdict unchanged = judge(base, runner.side(slowed(kernel_and_copy, 1.8, "copy")), {});
    EXPECT_EQ(count_of(unchanged, RowOutcome::same), 1) << slowness;
    EXPECT_TRUE(is_open(unchanged));
    EXPECT_THAT(render::text_of(row_named(unchanged, "copy").reason), HasSubstr("--against"));
    EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 0.04)), {}).verdict,
              Outcome::regression);
  }
}

TEST(Baseline, KnowsItsCardUnderAnotherHostName) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  runner.fingerprint.host_id = "container";
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 1, "copy")), {}).verdict,
            Outcome::regression);
}

TEST(Baseline, TakesAnotherCardUnderTheSameHostNameForAnotherHost) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  runner.fingerprint.card_id = "card of a cloned virtual machine";
  const Verdict verdict = judge(base, runner.side(slowed(kernel_and_copy, 1.9, "copy")), {});
  EXPECT_EQ(row_named(verdict, "copy").verdict, RowOutcome::not_comparable);
}

TEST(Baseline, OfAnotherMachineClassIsNeverJudged) {
  for (const auto field : {&Fingerprint::gpu, &Fingerprint::mig, &Fingerprint::power_limit}) {
    Runner runner;
    runner.fingerprint.*field = "one";
    const Side base = runner.baseline(kernel_and_copy);
    runner.fingerprint.*field = "other";
    const Verdict verdict = judge(base, runner.side(slowed(kernel_and_copy, 2)), {});
    EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
    EXPECT_EQ(count_of(verdict, RowOutcome::not_comparable), 2);
  }
}

TEST(Baseline, OfAGpuIsBrokenByAHeadWithoutOne) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  runner.fingerprint.gpu = no_gpu;
  EXPECT_EQ(judge(base, runner.side({kernel_and_copy[1]}), {}).verdict, Outcome::broken);
}

TEST(Baseline, FailsOnlyAGrossSlowdownAfterAnUpgradeOfTheRunner) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  runner.fingerprint.driver = "2.0";
  const Verdict unchanged = judge(base, runner.side(kernel_and_copy), {});
  EXPECT_EQ(unchanged.verdict, Outcome::pass);
  EXPECT_THAT(texts_of(unchanged.notes), Contains(HasSubstr("driver 1.0 became 2.0")));
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 0.2)), {}).verdict,
            Outcome::inconclusive);
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 1)), {}).verdict, Outcome::regression);
}

TEST(Baseline, ThatIsFarBeatenAsksToBeRecordedAgain) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  EXPECT_THAT(texts_of(judge(base, runner.side(slowed(kernel_and_copy, -0.2)), {}).notes),
              Contains(HasSubstr("gpugate baseline record")));
}

TEST(Baseline, AllowsForAsMuchAsTheControlMoved) {
  Runner runner;
  const Side base = runner.baseline(kernel_and_copy);
  runner.slowness = 1.04;
  const Verdict verdict = judge(base, runner.side(kernel_and_copy), {});
  EXPECT_EQ(count_of(verdict, RowOutcome::slower), 0);
  EXPECT_THAT(texts_of(verdict.notes), Contains(HasSubstr("control kernel")));
  EXPECT_EQ(judge(base, runner.side(slowed(kernel_and_copy, 0.02)), {}).verdict,
            Outcome::regression);
}

TEST(PlainFiles, FromDifferentHostsAreNotComparable) {
  const Suite plain{{.host_bound = std::nullopt}};
  Runner runner{.has_control = false};
  const Side base = runner.side(plain);
  runner.move_to_another_host(2);
  EXPECT_EQ(judge(base, runner.side(plain), {}).benchmarks[0].verdict, RowOutcome::not_comparable);
}

TEST(PlainFiles, ShowByTheirScatterHowFarTheMachineMayShift) {
  const Suite plain{{.name = "kernel", .host_bound = std::nullopt},
                    {.name = "copy",
                     .noise = normal(0.002),
                     .host_bound = std::nullopt,
                     .repetitions = 9,
                     .repetition_deviation = 0.005}};
  const Sides sides = Runner{.has_control = false}.one_after_the_other(plain, slowed(plain, 0.07));
  const Verdict verdict = judge(sides.base, sides.head, {});
  EXPECT_EQ(row_named(verdict, "kernel").verdict, RowOutcome::slower);
  EXPECT_EQ(row_named(verdict, "copy").verdict, RowOutcome::not_comparable);
}

}  // namespace
}  // namespace gpugate::judge
