#include <gmock/gmock.h>
#include <utility>
#include <vector>

#include "judge/judge.hpp"
#include "judge/policy/acceptances.hpp"
#include "judge/simulated_machine.hpp"

namespace gpugate::judge {
namespace {

Acceptance accepting(const Verdict& verdict) {
  std::vector<const RowVerdict*> rows;
  for (const RowVerdict& row : verdict.benchmarks) {
    if (shows_slowdown(row)) {
      rows.push_back(&row);
    }
  }
  return {.id = "a", .reason = "why", .rows = slowdowns_of(rows, verdict)};
}

Verdict slowed_under(Runner& runner, const Suite& suite, double change,
                     std::vector<Acceptance> acceptances = {}) {
  const Sides sides = runner.interleaved(suite, slowed(suite, change));
  return judge(sides.base, sides.head,
               {.interleaved = true, .acceptances = std::move(acceptances)});
}

TEST(Acceptances, PassTheSameSlowdownMeasuredAgainAndFailASecond) {
  for (const double spread : {0.0003, 0.003, 0.006}) {
    Runner runner;
    const Suite suite = copies({.noise = normal(spread)}, 500);
    const Acceptance acceptance = accepting(slowed_under(runner, suite, 0.08));
    EXPECT_EQ(count_of(slowed_under(runner, suite, 0.08, {acceptance}), RowOutcome::waived), 500);
    EXPECT_GE(count_of(slowed_under(runner, suite, 0.1664, {acceptance}), RowOutcome::slower), 495);
  }
}

TEST(Acceptances, LeaveARowThatIsNotSlowerAsItIs) {
  Runner runner;
  const Acceptance acceptance = accepting(slowed_under(runner, {{}}, 0.08));
  EXPECT_EQ(slowed_under(runner, {{}}, 0, {acceptance}).benchmarks[0].verdict, RowOutcome::same);
}

TEST(Acceptances, DoNotPassARowThatIsTooNoisyToBeSeen) {
  Runner runner;
  const Acceptance acceptance = accepting(slowed_under(runner, {{}}, 1));
  EXPECT_EQ(slowed_under(runner, {{.noise = normal(0.3)}}, 1.2, {acceptance}).verdict,
            Outcome::inconclusive);
}

TEST(Acceptances, OfAManyfoldSlowdownAreNoSlowMode) {
  Runner runner;
  const Suite suite = copies({.noise = normal(0.02)}, 200);
  const Acceptance acceptance{.rows = {{.name = "kernel/0", .measured = 2, .up_to = 2}}};
  const Side base = runner.side(suite, 30);
  const Side head = runner.side(slowed(suite, 2.06, "kernel/0"), 10);
  const Verdict verdict = judge(base, head, {.interleaved = true, .acceptances = {acceptance}});
  EXPECT_NE(row_named(verdict, "kernel/0").verdict, RowOutcome::slower);
}

TEST(Acceptances, CompoundWhileTheirRoomsAddAsSquares) {
  const Acceptance one{.rows = {{.measured = 0.1, .up_to = 1.1 * 1.01 - 1}}};
  const AcceptedSize size = size_of(Grants(4, {&one, "", one.rows.front()}));
  EXPECT_NEAR(size.measured, 0.4641, 1e-9);
  EXPECT_NEAR(size.up_to, 1.4641 * 1.01 * 1.01 - 1, 1e-9);
}

TEST(Acceptances, HaveRoomForAtMostHalfAsMuchAgain) {
  const Verdict verdict{
      .benchmarks = {{.name = "a", .verdict = RowOutcome::slower, .change = 0.08, .high = 0.15}}};
  EXPECT_NEAR(accepting(verdict).rows.at(0).up_to, 0.12, 1e-9);
}

TEST(Acceptances, TakeInUnconfirmedSlowdownsButNoDisturbedRow) {
  EXPECT_TRUE(shows_slowdown({.reason = why::unconfirmed(), .change = 0.1}));
  EXPECT_FALSE(shows_slowdown({.reason = why::disturbed(""), .change = 0.1}));
}

TEST(Acceptances, KeepASizeForEachClassOfMachine) {
  Runner small{.fingerprint = {.gpu = "Small"}};
  Runner large{.fingerprint = {.gpu = "Large"}};
  Runner other;
  const Acceptance acceptance = accepting(merge_verdicts(
      {{"small", slowed_under(small, {{}}, 0.2)}, {"large", slowed_under(large, {{}}, 0)}}));
  EXPECT_EQ(slowed_under(small, {{}}, 0.2, {acceptance}).verdict, Outcome::pass);
  EXPECT_EQ(slowed_under(large, {{}}, 0.02, {acceptance}).verdict, Outcome::regression);
  EXPECT_EQ(slowed_under(other, {{}}, 0.2, {acceptance}).verdict, Outcome::pass);
}

}  // namespace
}  // namespace gpugate::judge
