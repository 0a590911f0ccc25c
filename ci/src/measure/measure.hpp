#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "measure/machine/host.hpp"
#include "measure/suite/suite.hpp"
#include "model/experiment.hpp"
#include "workspace/build.hpp"

namespace gpugate::measure {

inline constexpr Seconds default_budget{40};
inline constexpr Seconds default_timeout{300};

// How much to measure.
struct Sampling {
  int processes = 10;             // a side, in the first round
  std::optional<Seconds> budget;  // unset: the default, or twice the first round if that is more
  Seconds timeout = default_timeout;
  bool turns = true;  // turn by turn, where both sides can
};

// What the head is compared with: a side that runs, stored numbers, or nothing.
struct Reference {
  Experiment experiment;  // as it is before any measuring: the policy, and a base that is stored
  workspace::BuiltSide base;
  RowTest rows;  // unset where it is for every row
  // These keep the sides' result files. An empty one keeps none.
  std::filesystem::path base_folder;
  std::filesystem::path head_folder;

  void keep_results_in(const std::filesystem::path& folder) {
    base_folder = folder / "base";
    head_folder = folder / "head";
  }
};

// The head's programs with their rows, and what they say of this machine.
struct Survey {
  Suite head;
  Fingerprint machine;
  RowTest chosen;  // whether the scope takes a row in, even one that the head lacks
};

// Adds the compiled kernels of a program to its traces.
using CodeReader = std::function<void(Evidence&, const std::filesystem::path& program)>;

// All that a measuring command decides.
struct Plan {
  Host host;
  Scope scope;
  Sampling sampling;
  workspace::BuiltSide head;
  std::optional<Survey> survey;       // where choosing the references took one
  std::vector<Reference> references;  // each gets an experiment of its own
  bool checks_patterns = true;        // false where the policy was written for other programs
  StoppingRule next_step;
  CodeReader read_code;  // unset, no evidence is gathered
  // The rows whose hardware counters are to be read, the worst first. It may be unset.
  std::function<std::vector<SlowerRow>(const Experiment&)> slower_rows;
};

// Each of these holds the card while programs run, and throws `InputError` for a bad filter and a
// result folder that cannot be written.

Survey survey(const Plan& plan);

// One experiment for each reference. What goes wrong with the programs is in those.
Experiments measure(const Plan& plan);

// An experiment that `failures` ended before anything was measured.
Experiment stopped_by(const Plan& plan, Reasons failures);

}  // namespace gpugate::measure
