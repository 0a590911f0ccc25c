#include <gtest/gtest.h>

#include "commands/check/commands.hpp"
#include "judge/rounds/rounds.hpp"

namespace gpugate::commands {
namespace {

TEST(BisectLevel, NeedsTheWholeIntervalOnOneSideOfHalfway) {
  EXPECT_EQ(judge::level_of({.low = 0.11, .high = 0.30}, 0.21), judge::Level::bad);
  EXPECT_EQ(judge::level_of({.low = 0.02, .high = 0.09}, 0.21), judge::Level::good);
  EXPECT_EQ(judge::level_of({.low = 0.09, .high = 0.11}, 0.21), judge::Level::unsure);
  EXPECT_EQ(judge::level_of({}, 0.21), judge::Level::unsure);
}

TEST(BisectSuspects, AreReadFromGitsLastWords) {
  const std::string one(40, 'a');
  const std::string two(40, 'b');
  EXPECT_TRUE(suspects_in("Bisecting: 3 revisions left\n[" + one + "] subject\n").empty());
  EXPECT_EQ(suspects_in(one + " is the first bad commit\ncommit " + one), std::vector{one});
  EXPECT_EQ(suspects_in("could be any of:\n" + one + '\n' + two + "\nWe cannot bisect more!\n"),
            (std::vector{one, two}));
}

}  // namespace
}  // namespace gpugate::commands
