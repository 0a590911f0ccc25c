#include <gmock/gmock.h>
#include <array>
#include <utility>

#include "judge/judge.hpp"
#include "judge/simulated_machine.hpp"

namespace gpugate::judge {
namespace {

const Suite pinned_copies = copies({.noise = normal(0.003), .host_bound = true}, 30);

Verdict verdict_on(const Sides& sides) { return judge(sides.base, sides.head, {}); }

TEST(Turns, CancelWhatBothSidesOfAPairFeel) {
  Runner runner;
  Sides sides = runner.in_turns(pinned_copies, slowed(pinned_copies, 0.025), normal(0.06));
  EXPECT_EQ(count_of(verdict_on(sides), RowOutcome::slower), 30);
  for (Process& process : sides.head.processes) {
    process.pair += " of another run";
  }
  EXPECT_EQ(count_of(verdict_on(sides), RowOutcome::slower), 0);
}

TEST(Turns, PairProcessesByNameAndNotByPlace) {
  Sides sides = Runner().in_turns(pinned_copies, slowed(pinned_copies, 0.025), normal(0.06));
  std::ranges::reverse(sides.head.processes);
  sides.base.processes.erase(sides.base.processes.begin());
  EXPECT_GE(count_of(verdict_on(sides), RowOutcome::slower), 29);
}

TEST(Turns, CompareEachSampleWithItsPartner) {
  Runner runner;
  Sides sides = runner.in_turns({{}}, {{}}, normal(0));
  for (std::size_t pair = 0; pair < sides.base.processes.size(); ++pair) {
    for (int sample = 0; sample < 15; ++sample) {
      const double seconds = 300e-6 * std::exp(normal(0.2)(runner.random));
      sides.base.processes[pair].rows[0].sample_seconds.push_back(seconds);
      sides.head.processes[pair].rows[0].sample_seconds.push_back(1.02 * seconds);
    }
  }
  EXPECT_NEAR(*verdict_on(sides).benchmarks[0].change, 0.02, 1e-9);
}

TEST(Turns, GiveTheFiguresOfTheManualsWorkedExample) {
  const std::array percents{1.1, 1.3, 1.2, 0.9, 1.4, 1.0, 1.3, 1.2, 1.1, 1.5};
  const Suite suite = copies({.noise = normal(0)}, 30);
  Sides sides = Runner().in_turns(suite, suite, normal(0));
  for (std::size_t pair = 0; pair < percents.size(); ++pair) {
    sides.head.processes[pair].rows[0].repetition_seconds[0] *= std::exp(percents.at(pair) / 100);
  }
  const RowVerdict row = verdict_on(sides).benchmarks[0];
  EXPECT_EQ(row.verdict, RowOutcome::slower);
  EXPECT_NEAR(100 * *row.low, 0.76, 0.005);
  EXPECT_NEAR(100 * *row.high, 1.65, 0.005);
  EXPECT_NEAR(100 * *row.detectable, 1.095, 0.005);
}

TEST(Turns, RaiseNoAlarmOnUnchangedCode) {
  Runner runner;
  for (const Noise& own : {normal(0.01), heavy_tails(0.005), two_modes(0.002, 0.08, 0.2)}) {
    const Suite suite = copies({.noise = own}, 500);
    EXPECT_EQ(count_of(verdict_on(runner.in_turns(suite, suite, normal(0.1))), RowOutcome::slower),
              0);
  }
}

TEST(PowerLimit, SpoilsNeitherItsOwnRowNorAnother) {
  const Suite suite{{.name = "gemm", .noise = normal(0.001)}, {.name = "sort"}};
  for (const auto& [change, outcome] :
       {std::pair(0.0, RowOutcome::same), {0.02, RowOutcome::slower}}) {
    Sides sides = Runner().in_turns(suite, slowed(suite, change), normal(0.015));
    for (Side* side : {&sides.base, &sides.head}) {
      for (Process& process : side->processes) {
        process.rows[0].throttled_samples = std::exchange(process.rows[0].samples, 0);
      }
    }
    EXPECT_EQ(count_of(verdict_on(sides), outcome), 2);
  }
}

TEST(Batch, IsNeverComparedWithAnotherTiming) {
  for (const auto& [base, head] : {std::pair(0, 32), {32, 0}, {32, 64}}) {
    Sides sides = Runner().in_turns({{}}, {{}}, normal(0));
    for (const auto& [side, batch] : {std::pair(&sides.base, base), {&sides.head, head}}) {
      for (Process& process : side->processes) {
        process.rows[0].batch = batch;
      }
    }
    const Verdict verdict = verdict_on(sides);
    EXPECT_EQ(verdict.benchmarks[0].verdict, RowOutcome::not_comparable);
    EXPECT_EQ(verdict.verdict, Outcome::inconclusive);
  }
}

}  // namespace
}  // namespace gpugate::judge
