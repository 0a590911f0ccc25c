#include <gmock/gmock.h>
#include <algorithm>
#include <iterator>

#include "refusal.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace gpugate::support {
namespace {

using namespace std::string_literals;

TEST(Text, EveryEncodingBecomesUtf8) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBF{µ"), "{µ");
  EXPECT_EQ(decode_text("\xFF\xFE{\0\xB5\0"s), "{µ");
  EXPECT_EQ(decode_text("\xFE\xFF\0{\0\xB5"s), "{µ");
  EXPECT_EQ(decode_text("\xFF\xFE{\0\x3D\xD8\x00\xDE"s), "{\U0001F600");
  EXPECT_EQ(decode_text("{\xB5}"), "{\uFFFD}");
  EXPECT_EQ(decode_text("\xFF\xFE{\0x"s), "{\uFFFD");
}

TEST(Text, ALongOneComesThroughWhole) {
  std::string text = "x";
  for (int count = 0; count < 100'000; ++count) {
    text += "日";
  }
  EXPECT_EQ(decode_text(text), text);
}

TEST(Text, Utf16WithoutItsMarkIsRefusedByName) {
  const TemporaryFolder folder;
  for (const std::string& bytes : {"{\0}\0"s, "\0{\0}"s}) {
    write_file(folder.path() / "a", bytes);
    EXPECT_THAT(refusal_of([&] { read_text(folder.path() / "a"); }),
                testing::HasSubstr("byte-order mark"));
  }
}

TEST(Text, TimestampsAreTakenToUtc) {
  for (const char* text :
       {"2026-03-01T00:30:05+01:00", "2026-02-28T18:00:05-05:30", "2026-02-28 23:30:05",
        "2026/02/28-23:30:05", "2026-02-28T23:30:05.25Z", "2026-03-01T00:30:05.5+0100"}) {
    EXPECT_EQ(format_timestamp(parse_timestamp(text).value()), "2026-02-28T23:30:05Z") << text;
  }
  EXPECT_FALSE(parse_timestamp("2026-02-30 10:00:00"));
  EXPECT_FALSE(parse_timestamp("02/28/26 10:00:00"));
  EXPECT_FALSE(parse_day("01/02/24"));
  EXPECT_FALSE(parse_day("2026-02-28 or so"));
}

TEST(Durations, TakeEveryUnitAndNoNonsense) {
  for (const auto& [text, seconds] : {std::pair("500ms", 0.5),
                                      {"45", 45},
                                      {"45 s", 45},
                                      {"1.5m", 90},
                                      {"5min", 300},
                                      {"1h", 3600},
                                      {"0", 0}}) {
    EXPECT_EQ(parse_duration(text), Seconds(seconds)) << text;
  }
  for (const char* text : {"", "ms", "-1", "nan", "inf", "1d", "soon"}) {
    EXPECT_FALSE(parse_duration(text)) << text;
  }
}

TEST(ShellWords, UndoWhatQuotingDid) {
  const std::vector<std::string> argv{"a b", "", "it's", "$x\\", "\""};
  std::vector<std::string> words;
  std::ranges::transform(*shell_words(shell_join(argv)), std::back_inserter(words),
                         &ShellWord::text);
  EXPECT_EQ(words, argv);
  EXPECT_FALSE(shell_words("a 'b"));
}

}  // namespace
}  // namespace gpugate::support
