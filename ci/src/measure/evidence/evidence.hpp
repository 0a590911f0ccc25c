#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "measure/run/launch.hpp"
#include "measure/suite/suite.hpp"
#include "model/evidence.hpp"
#include "model/experiment.hpp"

namespace gpugate::measure {

// Adds the compiled kernels of a program to its traces.
using CodeReader = std::function<void(Evidence&, const std::filesystem::path& program)>;

// Runs each harness program that has used the card once more, under its tracer, and reads the
// compiled kernels of every program that has. Whatever fails becomes a gap.
Evidence gather_evidence(const Suite& suite, const LaunchSettings& settings,
                         const CodeReader& read_code);

struct Plan;

// The untimed passes, after the last round: each side's traces and code, and then the counters of
// slower rows. `base` has no programs where it is stored. The plan's folders keep what they give.
void add_evidence(Experiment& experiment, const Plan& plan, const Suite& base, const Suite& head);

// A side's programs, and what tracing them gave.
struct TracedSuite {
  const Suite& suite;
  Evidence& evidence;
};

// Runs slower rows once more on each side, and adds their kernels' hardware counters to their
// traces. It takes `rows` in order, for as long as its time lasts. What it could not read, and why,
// goes into the head's `counter_gaps`.
void add_counters(const std::vector<SlowerRow>& rows, const TracedSuite& base,
                  const TracedSuite& head, const LaunchSettings& settings);

}  // namespace gpugate::measure
