#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "measure/evidence/evidence.hpp"
#include "measure/machine/host.hpp"
#include "measure/suite/suite.hpp"
#include "support/time.hpp"
#include "workspace/build.hpp"
#include "workspace/own_code.hpp"
#include "workspace/program.hpp"

namespace gpugate::measure {

inline constexpr Seconds default_budget{40};
inline constexpr Seconds default_timeout{300};

// How much to measure.
struct Sampling {
  int processes = 10;             // a side, in the first round
  std::optional<Seconds> budget;  // unset: the default, or twice the first round if that is more
  Seconds timeout = default_timeout;
  bool turns = true;  // sample by sample, where both sides can
};

// All that a measuring command decides.
struct Plan {
  Host host;
  Scope scope;
  Sampling sampling;
  workspace::BuiltSide base;
  workspace::BuiltSide head;

  // What is known beforehand: the policy, the reference and, if it is stored, the base. Where the
  // reference is the same build, the head is run as its own base.
  Experiment known;
  bool checks_patterns = true;  // false where the policy was written for other programs

  StoppingRule next_step;

  // Each of these may be unset. `rebuild` builds the experiment's `baseline_commit` as a base, or
  // returns no programs and says in the experiment why not.
  std::function<workspace::BuiltSide(Experiment&)> rebuild;
  std::function<void(Experiment&)> find_reference;  // called once the experiment has its `machine`

  CodeReader read_code;  // unset, no evidence is gathered
  // The rows whose hardware counters are to be read, the worst first. It may be unset.
  std::function<std::vector<SlowerRow>(const Experiment&)> slower_rows;
};

}  // namespace gpugate::measure
