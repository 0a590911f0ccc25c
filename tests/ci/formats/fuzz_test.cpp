#include <gtest/gtest.h>
#include <array>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include "formats/config/config.hpp"
#include "formats/json/json.hpp"
#include "formats/results/results.hpp"
#include "formats/samples.hpp"
#include "formats/stored/baseline_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  constexpr std::array<std::string_view, 24> tokens{
      "\"",   "\\",   "{",     "}", "[",    "]",     ",", ":",   "\n", "\r", "-",    "NaN",
      "-inf", "null", "1e308", "0", "\xFF", "_mean", "/", "\\u", "[]", "{}", "\"\"", "*"};
  for (auto edits = 1 + random() % 3; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t length = random() % 24;
    const std::string_view token = tokens.at(random() % tokens.size());
    const std::size_t colon = text.find(": ", at);
    switch (random() % 5) {
      case 0:
        text.erase(at, length);
        break;
      case 1:
        text.insert(at, token);
        break;
      case 2:
        text.insert(at, text.substr(random() % text.size(), length));
        break;
      case 3:
        text[at] = static_cast<char>(random());
        break;
      default:  // a whole value, which gets past the syntax
        if (colon != std::string::npos) {
          text.replace(colon + 2, text.find_first_of(",}\n", colon) - colon - 2, token);
        }
    }
  }
  return decode_text(text);
}

// Each mutant is read, or refused with an `InputError`. GPUGATE_FUZZ_ROUNDS sets a longer run.
template <typename Read>
void fuzz(std::string_view sample, Read read) {
  const char* const asked = std::getenv("GPUGATE_FUZZ_ROUNDS");
  const int rounds = asked == nullptr ? 500 : std::stoi(asked);
  std::mt19937 random{1};
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string text = mutated(std::string{sample}, random);
    SCOPED_TRACE(text);
    try {
      read(text);
    } catch (const InputError& error) {
      ASSERT_TRUE(std::string_view{error.what()}.starts_with("x:")) << error.what();
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, rounds);
}

void expect_sound(const Process& process) {
  std::set<std::string> names;
  for (const Row& row : process.rows) {
    EXPECT_TRUE(names.insert(row.name).second);
    EXPECT_EQ(row.status == RowStatus::measured, !row.repetition_seconds.empty());
    for (const double seconds : row.repetition_seconds) {
      EXPECT_TRUE(std::isfinite(seconds) && seconds > 0);
    }
  }
}

TEST(Fuzz, DamagedResultsAreSoundOrRefused) {
  for (const std::string_view sample : {json_sample, csv_sample, nvbench_sample}) {
    fuzz(sample, [](const std::string& text) { expect_sound(parse_process(text, "x")); });
  }
}

TEST(Fuzz, DamagedBaselinesAreSoundOrRefused) {
  fuzz(read_text(GPUGATE_TESTS_DIR "/fixtures/baseline_v1.json"), [](const std::string& text) {
    for (const Process& process : baseline_from_json(parse_json(text, "x"), "x").processes) {
      expect_sound(process);
    }
  });
}

TEST(Fuzz, DamagedConfigsAreSoundOrRefused) {
  fuzz(read_text(GPUGATE_TESTS_DIR "/fixtures/config_v1.yaml"), [](const std::string& text) {
    for (const BenchmarkProgram& program : parse_config(text, "x").benchmarks) {
      EXPECT_FALSE(program.command.empty());
    }
  });
}

}  // namespace
}  // namespace gpugate::formats
