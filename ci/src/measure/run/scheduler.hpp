#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

#include "measure/drivers/driver.hpp"
#include "measure/machine/host.hpp"
#include "measure/run/launch.hpp"
#include "measure/suite/suite.hpp"
#include "support/progress.hpp"
#include "support/time.hpp"

namespace gpugate::measure {

// One program of one side, and the rows of it to run.
struct TurnSide {
  Suite* suite;
  SuiteProgram* program;
  RowTest wanted;
};

struct TurnPlan {
  std::array<TurnSide, 2> sides;  // the base and the head
  std::vector<Rename> renames;
  LaunchSettings settings;
  int pairs = 0;
  int cut_after = 0;  // from this many pairs on, it ends once `time` has passed; 0 never does
  int pairs_at_once = 1;
  Seconds time{};                           // to aim at
  std::function<void(Seconds)> after_pair;  // is told how long the pair took
};

struct TurnResult {
  std::size_t side = 0;
  ProgramResult result;
  TurnRecord record;
};

struct TurnResults {
  std::vector<TurnResult> processes;
  int pairs = 0;  // the plan's, unless it was cut short
};

// How many pairs this machine has room for: each process that waits keeps its context on the card.
int pairs_that_fit(const Host& host);

// Measures pairs of processes that are alive together and alternate sample by sample. Several pairs
// start side by side, and then only one process works at a time.
//
// A benchmark that crashes or hangs is named as in `launch`, and fresh pairs go on without it. Rows
// that lack room for two set-ups are marked `alone`, and programs that cannot start side by side
// lose `takes_turns`. The caller must then run those in alternation; `notes` says so.
TurnResults measure_in_turns(const TurnPlan& plan, Progress& progress, Reasons& notes);

}  // namespace gpugate::measure
