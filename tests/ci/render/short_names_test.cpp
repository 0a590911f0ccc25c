#include <gmock/gmock.h>
#include <string>

#include "render/render.hpp"
#include "render/sample_verdict.hpp"
#include "render/text/columns.hpp"
#include "render/text/text.hpp"
#include "render/wording/short_names.hpp"

namespace gpugate::render {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(ShortNames, DropTheTimerAndShortenLargeSizes) {
  EXPECT_EQ(short_name("add/67108864/manual_time"), "add/2^26");
  EXPECT_EQ(short_name("add/n:65536/real_time/threads:8"), "add/n:2^16/threads:8");
  EXPECT_EQ(short_name("add/N=1000000/manual_time [hits]"), "add/N=10^6 [hits]");
  EXPECT_EQ(short_name("add/3145728"), "add/3,145,728");
  for (const std::string name :
       {"add/32768/50000/", "real_time/0065536/-65536/1e9/65536x", "", "/"}) {
    EXPECT_EQ(short_name(name), name);
  }
}

TEST(ShortNames, NeverMakeTwoRowsOneOrHideTheNameOfAMissingOne) {
  const Verdict shown =
      with_short_names({.benchmarks = {{.name = "a/real_time"},
                                       {.name = "a"},
                                       {.name = "b/real_time", .verdict = RowOutcome::missing},
                                       {.name = "c/real_time"}}});
  EXPECT_EQ(shown.benchmarks[0].name, "a/real_time");
  EXPECT_EQ(shown.benchmarks[2].name, "b/real_time");
  EXPECT_EQ(shown.benchmarks[3].name, "c");
}

TEST(ShortNames, AreForPeopleAlone) {
  const std::string name = "add/67108864/manual_time";
  for (const std::string& headline : {std::string(), "So " + name + " is."}) {
    const Verdict verdict{.verdict = Outcome::regression,
                          .headline = headline,
                          .benchmarks = {sample_row(name, RowOutcome::slower)}};
    for (const char* format : {"text", "markdown"}) {
      EXPECT_THAT(render(verdict, format), Not(HasSubstr("manual_time")));
    }
    for (const char* format : {"json", "junit"}) {
      EXPECT_THAT(render(verdict, format), Not(HasSubstr("2^26")));
    }
  }
}

TEST(ShortNames, ShowInAHistoryAndAnAcceptance) {
  const std::string name = "add/67108864/manual_time";
  const History history{.changes = {{.name = name, .at = "c1", .change = 0.1}}};
  EXPECT_THAT(render(history, "text"), HasSubstr(" add/2^26 "));
  EXPECT_THAT(render(history, "json"), HasSubstr(name));
  const Acceptance acceptance{.rows = {{.name = name, .measured = 0.1, .up_to = 0.1}}};
  EXPECT_THAT(acceptance_text(acceptance, "a.yaml"), HasSubstr(" add/2^26\n"));
}

TEST(LongNames, WrapAfterASlash) {
  const std::string part(60, 'x');
  EXPECT_EQ(wrapped("", part + "/" + part), part + "/\n" + part + "\n");
}

TEST(CodeExcerpts, AreShownOnceAndStayText) {
  Verdict verdict = sample_verdict();
  verdict.benchmarks.back().code_excerpts = {{"add", {"- LDG.128  R4, [R2]", "+ ```<b>"}, 9}};
  verdict.benchmarks.push_back(verdict.benchmarks.back());
  const std::string text = render(verdict, "text");
  EXPECT_THAT(text, HasSubstr("    - LDG.128  R4, [R2]\n    + ```<b>\n      … and 9 more instr"));
  EXPECT_EQ(text.find("LDG"), text.rfind("LDG"));
  EXPECT_THAT(render(verdict, "markdown"), HasSubstr("````diff\n- LDG.128  R4, [R2]\n+ ```<b>\n"));
}

}  // namespace
}  // namespace gpugate::render
