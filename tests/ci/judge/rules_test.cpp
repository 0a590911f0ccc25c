#include <gmock/gmock.h>
#include <chrono>

#include "judge/judge.hpp"
#include "judge/policy/rules.hpp"
#include "judge/simulated_machine.hpp"
#include "render/wording/reason_text.hpp"
#include "texts.hpp"

namespace gpugate::judge {
namespace {

using testing::Contains;
using testing::HasSubstr;

using namespace std::chrono_literals;

constexpr std::chrono::sys_days last_day = 2030y / 6 / 30;
const Suite old_names{{.name = "old/1"}, {.name = "kept"}};

Verdict judged_under(const Policy& policy, const Suite& head,
                     std::chrono::sys_days today = last_day) {
  const Sides sides = Runner().interleaved(old_names, head);
  return judge(sides.base, sides.head, {.policy = policy, .day = today});
}

TEST(Limits, ComeFromTheLastRuleThatSetsThem) {
  const Policy policy{.limits = {{.pattern = {"*"}, .threshold = 0.01, .blind_limit = 0.2},
                                 {.pattern = {"a*"}, .threshold = 0.02},
                                 {.pattern = {"c"}, .threshold = 0.3}}};
  EXPECT_EQ(limits_for("ab", policy).threshold, 0.02);
  EXPECT_EQ(limits_for("ab", policy).blind_limit, 0.2);
  EXPECT_EQ(limits_for("b", policy).threshold, 0.01);
  EXPECT_EQ(limits_for("c", policy).blind_limit, 0.6);
  EXPECT_EQ(judged_under(policy, slowed(old_names, 0.008)).verdict, Outcome::pass);
}

TEST(Renames, PassOnlyWhenListedAndStillCatchASlowdown) {
  const Suite new_names{{.name = "new/1"}, {.name = "kept"}};
  const Policy policy{.renames = {{.from = {"old/*"}, .to = "new/*"}}};
  EXPECT_EQ(judged_under({}, new_names).verdict, Outcome::broken);
  EXPECT_EQ(render::headline_of(judged_under(policy, new_names)),
            "Nothing is slower, with 2 of 2 benchmarks judged (2 same).");
  EXPECT_EQ(judged_under(policy, slowed(new_names, 0.02, "new")).verdict, Outcome::regression);
  EXPECT_EQ(judged_under(policy, {old_names[1]}).verdict, Outcome::broken);
}

TEST(Renames, CannotHideARowBehindAnother) {
  EXPECT_EQ(judged_under({.renames = {{.from = {"old/1"}, .to = "kept"}}}, {old_names[1]}).verdict,
            Outcome::broken);
}

TEST(Removals, PassWhenListedAndExcuseNoSlowdown) {
  const Policy policy{.removals = {{"old/*"}}};
  EXPECT_EQ(judged_under(policy, {old_names[1]}).verdict, Outcome::pass);
  EXPECT_EQ(judged_under(policy, slowed(old_names, 0.02, "old")).verdict, Outcome::regression);
}

TEST(Waivers, HoldUpToTheirLargestChangeAndLastDay) {
  const Policy policy{.waivers = {{{"old/*", "gate.yaml:7"}, "a bounds check", 0.05, last_day}}};
  const Verdict waived = judged_under(policy, slowed(old_names, 0.03, "old"));
  EXPECT_EQ(waived.verdict, Outcome::pass);
  EXPECT_EQ(render::text_of(waived.benchmarks[0].reason),
            "accepted up to 5%: a bounds check (waived until 2030-06-30)");
  EXPECT_EQ(judged_under(policy, slowed(old_names, 0.06, "old")).verdict, Outcome::regression);
  const Verdict late =
      judged_under(policy, slowed(old_names, 0.03, "old"), last_day + std::chrono::days(1));
  EXPECT_EQ(late.verdict, Outcome::regression);
  EXPECT_THAT(texts_of(late.notes),
              Contains(HasSubstr("gate.yaml:7: the waiver for \"old/*\" expired")));
}

TEST(Patterns, ThatMatchNothingAreReportedWithTheirLine) {
  const Policy policy{.limits = {{.pattern = {"kpet", "gate.yaml:3"}}, {.pattern = {"kept"}}}};
  EXPECT_THAT(texts_of(judged_under(policy, old_names).notes),
              testing::ElementsAre(HasSubstr("gate.yaml:3: the limit pattern \"kpet\"")));
}

}  // namespace
}  // namespace gpugate::judge
