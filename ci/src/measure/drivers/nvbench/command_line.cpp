#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "measure/drivers/nvbench/nvbench.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace gpugate::measure::nvbench {
namespace {

enum class Role : std::uint8_t { benchmark, axis, cards, stopping, setting };

struct KnownFlag {
  std::string_view name;
  Role role;
  bool takes_value = true;
};

// The flags of any release that may be for one benchmark. Every other word is for the program.
constexpr std::array<KnownFlag, 25> known_flags{{
    {"-b", Role::benchmark},
    {"--benchmark", Role::benchmark},
    {"-a", Role::axis},
    {"--axis", Role::axis},
    {"-d", Role::cards},
    {"--device", Role::cards},
    {"--devices", Role::cards},
    {"--stopping-criterion", Role::stopping},
    {"--target-samples", Role::stopping},
    {"--min-samples", Role::stopping},
    {"--min-time", Role::stopping},
    {"--max-noise", Role::stopping},
    {"--max-angle", Role::stopping},
    {"--min-r2", Role::stopping},
    {"--timeout", Role::setting},
    {"--skip-time", Role::setting},
    {"--cold-warmup-runs", Role::setting},
    {"--cold-max-warmup-walltime", Role::setting},
    {"--batch-target-time", Role::setting},
    {"--throttle-threshold", Role::setting},
    {"--throttle-recovery-delay", Role::setting},
    {"--no-batch", Role::setting, false},
    {"--profile", Role::setting, false},
    {"--run-once", Role::setting, false},
    {"--disable-blocking-kernel", Role::setting, false},
}};

const KnownFlag* known_flag(std::string_view word) {
  const auto flag = std::ranges::find(known_flags, word, &KnownFlag::name);
  return flag == known_flags.end() ? nullptr : &*flag;
}

// NVBench takes whatever starts with a number for an index.
const Benchmark* benchmark_called(const std::string& word, const std::vector<Benchmark>& listed) {
  std::size_t index = 0;
  if (std::from_chars(word.data(), word.data() + word.size(), index).ec != std::errc{}) {
    index = std::ranges::find(listed, word, &Benchmark::name) - listed.begin();
  }
  return index < listed.size() ? &listed[index] : nullptr;
}

// A launcher has short flags too, as in "taskset -a -c 0 ./bench", so the value must suit NVBench.
bool suits(Role role, const std::string& value, const std::vector<Benchmark>& listed) {
  switch (role) {
    case Role::benchmark:
      return benchmark_called(value, listed) != nullptr;
    case Role::axis:
      return value.find('=') != std::string::npos;
    case Role::cards:
      return value == "all" || value.find_first_not_of("0123456789[,:] ") == std::string::npos;
    case Role::stopping:
    case Role::setting:
      break;
  }
  return true;
}

// The -d and -a of one benchmark, or of all.
struct Narrowing {
  std::string cards;
  std::vector<std::string> axes;
};

void narrow(Benchmark& benchmark, const Narrowing& common, const Narrowing& own) {
  benchmark.axes.insert(benchmark.axes.begin(),
                        device_axis(own.cards.empty() ? common.cards : own.cards));
  for (const Narrowing* narrowing : {&common, &own}) {
    for (const std::string& spec : narrowing->axes) {
      try {
        apply_axis_flag(benchmark.axes, spec);
      } catch (const InputError& error) {
        throw InputError(fmt::format("-a {}, for the benchmark {}: {}", excerpt(spec),
                                     excerpt(benchmark.name), error.what()));
      }
    }
  }
}

}  // namespace

bool sets_stopping(const std::vector<std::string>& argv) {
  return std::ranges::any_of(argv, [](const std::string& word) {
    return known_flag(word) != nullptr && known_flag(word)->role == Role::stopping;
  });
}

CommandLine read_command_line(const std::vector<std::string>& argv,
                              const std::vector<Benchmark>& listed,
                              const std::function<std::string()>& all_cards) {
  CommandLine line;
  std::vector<Narrowing> narrowings(1);  // the common one, and then each benchmark's
  for (auto word = argv.begin(); word != argv.end(); ++word) {
    const KnownFlag* flag = known_flag(*word);
    if (flag == nullptr ||
        (flag->takes_value && (word + 1 == argv.end() || !suits(flag->role, word[1], listed)))) {
      // A criterion of the program's own has parameters of its own.
      const bool is_parameter =
          !line.benchmarks.empty() && sets_stopping(line.benchmarks.back().flags);
      (is_parameter ? line.benchmarks.back().flags : line.common).push_back(*word);
      continue;
    }
    const auto start = word;
    word += flag->takes_value ? 1 : 0;
    if (flag->role == Role::benchmark) {
      line.benchmarks.push_back(*benchmark_called(*word, listed));
      narrowings.emplace_back();
      continue;
    }
    auto& words = line.benchmarks.empty() ? line.common : line.benchmarks.back().flags;
    words.insert(words.end(), start, word + 1);
    if (flag->role == Role::cards) {
      narrowings.back().cards = *word == "all" ? all_cards() : *word;
    } else if (flag->role == Role::axis) {
      narrowings.back().axes.push_back(*word);
    }
  }
  if (narrowings.front().cards.empty()) {
    narrowings.front().cards = "0";
    line.common.insert(line.common.end(), {"-d", "0"});
  }
  if (line.benchmarks.empty()) {
    line.benchmarks = listed;
    narrowings.resize(1 + listed.size());
  }
  for (std::size_t index = 0; index < line.benchmarks.size(); ++index) {
    narrow(line.benchmarks[index], narrowings.front(), narrowings[index + 1]);
  }
  return line;
}

}  // namespace gpugate::measure::nvbench
