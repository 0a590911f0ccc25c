#include <gmock/gmock.h>
#include <string>
#include <utility>

#include "formats/stored/acceptance_file.hpp"
#include "refusal.hpp"

namespace gpugate::formats {
namespace {

TEST(AcceptanceFile, KeepsAnyTextAndNeverRoundsASizeDown) {
  const std::string text = "null: \"a\" \\ #b\n--- *µs, {c}";
  const Acceptance written{.id = "1e5",
                           .reason = text,
                           .commit = "0123",
                           .rows = {{text, "hits", "l4", 0.08004, 0.08104}, {.name = "~"}}};
  const Acceptance read = parse_acceptance(acceptance_to_text(written), "a.yaml");
  EXPECT_EQ(read.id, "1e5");
  EXPECT_EQ(read.reason, text);
  EXPECT_EQ(read.commit, "0123");
  EXPECT_THAT(read.rows,
              testing::ElementsAre(testing::FieldsAre(text, "hits", "l4", testing::DoubleEq(0.08),
                                                      testing::DoubleEq(0.0811), true),
                                   testing::FieldsAre("~", "", "", 0, 0, true)));
}

TEST(AcceptanceFile, IsRefusedWithTheLineAndTheCause) {
  const std::string top = "version: 1\nid: a\nreason: why\nrows:\n";
  const std::string row = "- {name: a, measured: 1%, up_to: 2%}\n";
  for (const auto& one : {std::pair<std::string, std::string>{"", R"(needs "version")"},
                          {"version: 3\nnew: key", "a.yaml:1: version: this gpugate reads up to"},
                          {"version: 1\nid: a\nreason: ' '", "a.yaml:3: reason: needs a value"},
                          {top, "lists no row"},
                          {top + row + row, R"(a.yaml:6: rows: "a" is listed twice)"},
                          {top + "- {name: a, measured: 1%, up_to: 2}", "with a % sign"},
                          {top + "- {name: a, measured: 1%, up_to: inf%}", "a percentage"},
                          {top + "- {name: a, measured: 1%, up", "not valid YAML"}}) {
    EXPECT_THAT(refusal_of([&] { parse_acceptance(one.first, "a.yaml"); }),
                testing::HasSubstr(one.second));
  }
}

}  // namespace
}  // namespace gpugate::formats
