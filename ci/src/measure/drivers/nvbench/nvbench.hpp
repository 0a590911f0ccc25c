#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "measure/drivers/driver.hpp"

namespace gpugate::measure::nvbench {

// Of one program. A range or a product of axes is easily larger than any machine could measure.
inline constexpr std::size_t most_states = 200'000;

// The cards are an axis too: each state runs on each of them.
enum class AxisKind : std::uint8_t { device, type, int64, pow2, float64, string };

struct AxisValue {
  std::string input;  // as a flag gives it: "20" for 2^20, and a real number with all its digits
  std::string shown;  // as a state's name has it: "2^20", and a real number with five digits
  bool is_selectable = true;  // NVBench's flags know no quoting, so some texts cannot be given
};

struct Axis {
  std::string name;
  AxisKind kind = AxisKind::string;
  std::vector<AxisValue> values;
};

// From --jsonlist-benches. Throws the JSON library's errors.
Axis listed_axis(const nlohmann::json& listed);

// The cards that -d names, unless it says "all". Throws `InputError`.
Axis device_axis(std::string_view cards);

// Does to the axis that `spec` names what `-a SPEC` does in NVBench. Throws `InputError`.
void apply_axis_flag(std::vector<Axis>& axes, std::string_view spec);

// The flag and its argument that narrow the axis to these of its values, which are selectable.
std::vector<std::string> flag_selecting(const Axis& axis, const std::vector<std::size_t>& places);

// A benchmark as the user's command runs it. One that the command names twice is two of these.
struct Benchmark {
  std::size_t index = 0;  // what -b takes: a name may be another's too, or start with a digit
  std::string name;
  std::vector<Axis> axes;          // the cards, then the types, then the others
  std::vector<std::string> flags;  // the user's, for this one alone
};

// A benchmark's states are the product of its axes. They are numbered in the order that they run.
// The count stops growing past `most_states`.
std::size_t state_count(const Benchmark& benchmark);

// A state as NVBench would write it, less its measurements.
nlohmann::json state_json(const Benchmark& benchmark, std::size_t state);

struct Selection {
  std::vector<std::string> flags;
  std::vector<std::size_t> states;  // that they run, in order
};

// Runs each of the states once. NVBench can only narrow each axis by itself, so the benchmark is
// given as often as it takes products to cover them. Where a wanted value is not selectable, its
// whole axis runs.
Selection select_states(const Benchmark& benchmark, const std::vector<std::size_t>& wanted);

// The user's command, taken apart. In NVBench a flag is for the -b before it, or else for all.
struct CommandLine {
  std::vector<std::string> common;  // the program, and all that is not for one benchmark
  std::vector<Benchmark> benchmarks;
};

// Whether the command says when to stop sampling.
bool sets_stopping(const std::vector<std::string>& argv);

// `listed` is every benchmark of the program, with its own axes only. A command that names no card
// gets the first. `all_cards` gives what "-d all" stands for. Throws `InputError`.
CommandLine read_command_line(const std::vector<std::string>& argv,
                              const std::vector<Benchmark>& listed,
                              const std::function<std::string()>& all_cards);

// The rows of the command, named as in its own result, and the driver that runs them.
Listing drive(CommandLine line);

}  // namespace gpugate::measure::nvbench
