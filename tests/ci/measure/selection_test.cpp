#include <gtest/gtest.h>
#include <algorithm>
#include <iterator>
#include <random>
#include <set>

#include "measure/suite/selection.hpp"
#include "support/error.hpp"

namespace gpugate::measure {
namespace {

TEST(NameFilter, ReadsAsGoogleBenchmarkDoes) {
  EXPECT_TRUE(NameFilter("", "").takes("a"));
  EXPECT_TRUE(NameFilter("all", "").takes("b"));
  EXPECT_TRUE(NameFilter("dd/[0-9]+", "").takes("add/64/manual_time"));
  EXPECT_FALSE(NameFilter("-add", "").takes("add/64"));
  EXPECT_TRUE(NameFilter("-add", "").takes("copy/64"));
  EXPECT_THROW(NameFilter("add(", "--filter"), InputError);
}

TEST(NameFilter, TakesAPastedNameThatHoldsSpecialCharacters) {
  EXPECT_TRUE(NameFilter("add(a+b)", "").takes("add(a+b)"));
}

TEST(ExactFilter, TakesItsNamesAndNoOthers) {
  std::mt19937 random(1);
  const std::string letters = R"(ab-.[]\()*+?{}|^$<>/ ,)";
  const auto any_name = [&] {
    std::string name(1 + random() % 4, ' ');
    for (char& letter : name) {
      letter = letters[random() % letters.size()];
    }
    return name;
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector names{any_name(), any_name()};
    const NameFilter filter(exact_filter(names), "");
    EXPECT_TRUE(filter.takes(names[0]) && filter.takes(names[1])) << exact_filter(names);
    for (const auto& other : {any_name(), names[0] + "a", "a" + names[1]}) {
      EXPECT_EQ(filter.takes(other), other == names[0] || other == names[1]) << other;
    }
  }
}

TEST(ExactFilter, TakesTheWantedNamesOfAFamilyAndNoOthers) {
  std::mt19937 random(1);
  const std::vector<std::string> letters{"a", "b", "1", "-", ".", "[", "]", "\\",
                                         "(", "|", "^", "$", "/", " ", "é", "è"};
  for (int trial = 0; trial < 500; ++trial) {
    std::set<std::string> names;
    while (names.size() < 12) {
      std::string name;
      for (auto length = 1 + random() % 4; length > 0; --length) {
        name += letters[random() % (2 + trial % (letters.size() - 1))];
      }
      names.insert(name);
    }
    const std::vector all(names.begin(), names.end());
    std::vector<std::string> wanted;
    std::ranges::sample(all, std::back_inserter(wanted), 1 + trial % 12, random);
    const std::string text = exact_filter(wanted);
    const NameFilter filter(text, "");
    for (const std::string& name : all) {
      ASSERT_EQ(filter.takes(name), std::ranges::count(wanted, name) > 0) << text << ' ' << name;
    }
  }
}

TEST(ExactFilter, HoldsHalfOfFiveThousandLongNamesInAFewBytesEach) {
  std::vector<std::string> half;
  for (int number = 0; number < 5000; ++number) {
    const std::string name = std::string(150, 'x') + '/' + std::to_string(number) + "/manual_time";
    if (is_in_shard(name, {1, 2})) {
      half.push_back(name);
    }
  }
  EXPECT_LT(exact_filter(half).size(), 7 * half.size());
}

TEST(Shards, HoldEveryNameOnceAndAreAboutEven) {
  constexpr int names = 1200;
  for (const int count : {1, 2, 3, 8}) {
    std::vector<int> sizes(count);
    for (int number = 0; number < names; ++number) {
      int homes = 0;
      for (int index = 1; index <= count; ++index) {
        if (is_in_shard("add/" + std::to_string(number * 1024), {index, count})) {
          ++homes;
          ++sizes[index - 1];
        }
      }
      ASSERT_EQ(homes, 1);
    }
    for (const int size : sizes) {
      EXPECT_NEAR(size, 1.0 * names / count, 0.3 * names / count);
    }
  }
}

TEST(NameFilter, RefusesANameThatWouldOverflowTheStack) {
  const NameFilter filter("x.*y", "--filter");
  EXPECT_FALSE(filter.takes('x' + std::string(8191, 'z')));
  EXPECT_THROW(static_cast<void>(filter.takes(std::string(200'000, 'x'))), InputError);
}

TEST(Shards, CountFromOne) {
  EXPECT_EQ(parse_shard("2/8").index, 2);
  EXPECT_EQ(parse_shard("8/8").count, 8);
  for (const char* text : {"0/2", "3/2", "1", "1/", "/2", "-1/2", "1/2x", "1/99999999999"}) {
    EXPECT_THROW(parse_shard(text), InputError) << text;
  }
}

}  // namespace
}  // namespace gpugate::measure
