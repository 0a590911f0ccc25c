#include <gmock/gmock.h>

#include "render/render.hpp"
#include "render/sample_verdict.hpp"

namespace gpugate::render {
namespace {

TEST(Junit, FailsSlowerRowsAndSkipsThoseNotJudged) {
  const std::string xml = render(sample_verdict(), "junit");
  EXPECT_THAT(xml, testing::HasSubstr(R"(tests="3" failures="1" errors="0" skipped="1")"));
  EXPECT_THAT(xml, testing::HasSubstr(R"(<failure message="slower: 100.0 µs -&gt; 103.0 µs, +3%)"));
}

TEST(Junit, ABrokenVerdictWithoutRowsIsAnError) {
  EXPECT_THAT(render(Verdict{.verdict = Outcome::broken, .headline = "Nothing ran."}, "junit"),
              testing::HasSubstr(R"(<error message="Nothing ran.">)"));
}

TEST(Junit, HoldsNoCharacterThatXmlForbids) {
  const std::string xml = render(verdict_made_of("<b>&\"\x01\xff\xef\xbf\xbf]]>", 10), "junit");
  EXPECT_THAT(xml, testing::HasSubstr("name=\"&lt;b&gt;&amp;&quot;\uFFFD\uFFFD\uFFFD]]&gt;\""));
  EXPECT_EQ(xml.find_first_of("\x01\xff"), std::string::npos);
  EXPECT_EQ(xml.find("<b>"), std::string::npos);
}

}  // namespace
}  // namespace gpugate::render
