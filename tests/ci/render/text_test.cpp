#include <gmock/gmock.h>
#include <algorithm>
#include <random>
#include <sstream>

#include "render/render.hpp"
#include "render/sample_verdict.hpp"
#include "render/text/columns.hpp"
#include "render/wording/reason_text.hpp"
#include "support/error.hpp"
#include "support/shell.hpp"
#include "support/subprocess.hpp"

namespace gpugate::render {
namespace {

using testing::HasSubstr;
using testing::Not;

std::size_t widest_line(const std::string& text) {
  std::istringstream lines(text);
  std::size_t widest = 0;
  for (std::string line; std::getline(lines, line);) {
    widest = std::max(widest, columns_of(line));
  }
  return widest;
}

TEST(EveryFormat, IsHeadedNoGpuCodeWasCheckedOnlyWhenThatIsSo) {
  Verdict verdict = sample_verdict();
  for (const std::string& format : verdict_format_names()) {
    verdict.no_gpu_checked = false;
    EXPECT_THAT(render(verdict, format), Not(HasSubstr("no GPU code"))) << format;
    verdict.no_gpu_checked = true;
    EXPECT_THAT(render(verdict, format).substr(0, 100), HasSubstr("no GPU code was checked"));
  }
}

TEST(EveryFormat, GivesTheCauseAndTheCommandAndWhyARowWasSkipped) {
  for (const std::string& format : verdict_format_names()) {
    EXPECT_THAT(
        render(sample_verdict(), format),
        testing::AllOf(HasSubstr("loads went from 128 to 32 bits"),
                       HasSubstr("gpugate check --filter 'kernel/tuned'"), HasSubstr("no room")));
  }
}

TEST(Notes, KeepTheirCommandOnALineOfItsOwn) {
  const std::string command =
      "gpugate baseline record --config 'a b' --from " + std::string(40, 'x');
  const Verdict verdict{.notes = {plain("to record a baseline", "", command)}};
  EXPECT_THAT(render(verdict, "text"), HasSubstr("baseline, run:\n      " + command + "\n"));
  EXPECT_THAT(render(verdict, "markdown"), HasSubstr("run:\n```sh\n" + command + "\n```\n"));
}

TEST(EveryFormat, MustBeKnown) { EXPECT_THROW(render(sample_verdict(), "pdf"), InputError); }

TEST(Terminal, PutsRegressionsFirstAndTheVerdictLast) {
  const std::string text = render(sample_verdict(), "text");
  EXPECT_LT(text.find("kernel/tuned"), text.find("kernel/naive"));
  EXPECT_THAT(text, HasSubstr("100.0 µs  103.0 µs     +3%  +2.8..+3.2%     0.8%  slower\n"));
  EXPECT_THAT(text, HasSubstr("differs: driver: 570 -> 580"));
  EXPECT_THAT(text, testing::EndsWith("regression: One benchmark got slower.\n"));
}

TEST(Terminal, GivesReasonsThatDifferOnlyInPercentagesOnce) {
  Verdict verdict;
  for (const Reason& reason : {why::machine_shifts(0.363, 0.1), why::machine_shifts(0.095, 0.1),
                               plain("2% free"), plain("3% free")}) {
    verdict.benchmarks.push_back({.name = "a", .verdict = RowOutcome::skipped, .reason = reason});
  }
  EXPECT_THAT(render(verdict, "text"),
              HasSubstr("2 skipped: the machine or its timer alone can move it by 9.5–36.3%, so "
                        "only a slowdown above 10%"));
  EXPECT_THAT(render(verdict, "text"), HasSubstr("1 skipped: 2% free\n"));
}

TEST(Reasons, AllHaveWordsEvenWithValuesAbsentOrOfAnotherType) {
  for (const auto& [code, name] : reason_names) {
    EXPECT_NO_THROW(text_of({code})) << name;
    EXPECT_NO_THROW(text_of({code, {-1e300, "{}", Reasons{plain("a")}}})) << name;
    EXPECT_EQ(text_of({code, {"a", Reasons{plain("b")}, 3.0}}).empty(), code == Why::none) << name;
  }
}

TEST(Terminal, FitsAHundredColumnsWhateverTheText) {
  for (const std::string piece : {"x", "word ", "日本", "\xff", "\t"}) {
    std::string text;
    for (int length = 0; length < 130; ++length) {
      text += piece;
      if (length % 7 == 0) {
        EXPECT_LE(widest_line(render(verdict_made_of(text, 10), "text")), 100) << text;
      }
    }
  }
}

TEST(Terminal, HasEscapeSequencesOnlyWhereColourIsAskedFor) {
  const Verdict verdict = verdict_made_of("\x1b]0;title\a", 10);
  EXPECT_THAT(render(verdict, "text"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(render(verdict, "text", true), HasSubstr("\x1b[1;31m"));
  EXPECT_THAT(render(verdict, "text", true), Not(HasSubstr("\x1b]")));
}

TEST(Terminal, WrapsACommandSoThatAShellReadsTheSameWords) {
  std::mt19937 random(1);
  const std::string letters = "abcdef/ '\"\\$|";
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::string> argv{"printf", "[%s]"};
    std::string expected;
    for (int word = 0; word < 4; ++word) {
      std::string& text = argv.emplace_back(random() % 150, 'x');
      for (char& letter : text) {
        letter = letters[random() % (trial % 2 == 0 ? letters.size() : 7)];
      }
      expected += "[" + text + "]";
    }
    const std::string command = wrapped_command("    ", shell_join(argv));
    EXPECT_LE(widest_line(command), 100) << command;
    EXPECT_EQ(run_command({.argv = {"sh", "-c", command}}).out, expected) << command;
  }
}

TEST(HistoryText, GathersChangesUnderTheirCommit) {
  const History history{
      .changes = {{.name = "a", .at = "c2", .change = 0.01, .low = 0.009, .high = 0.011},
                  {.name = "b", .at = "c2", .change = -0.2, .low = -0.21, .high = -0.19}},
      .trends = {{.name = "a", .commits = {"c1", "c2"}}, {.name = "b", .commits = {"c1", "c2"}}}};
  EXPECT_EQ(render(history, "text"),
            "step at c2\n"
            "  slower     +1%  a  (interval +0.9% to +1.1%)\n"
            "  faster    -20%  b  (interval -21% to -19%)\n\n"
            "2 changes in 2 benchmarks over 2 commits.\n");
}

}  // namespace
}  // namespace gpugate::render
