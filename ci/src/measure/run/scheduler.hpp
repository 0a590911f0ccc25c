#pragma once

#include <array>
#include <functional>
#include <vector>

#include "measure/machine/host.hpp"
#include "measure/run/launch.hpp"

namespace gpugate::measure {

// One program of one side, and the rows of it to run. `program` is null where the side lacks it.
struct ScheduledSide {
  Suite* suite = nullptr;
  SuiteProgram* program = nullptr;
  RowTest wanted;
};

struct ProcessResult {
  std::size_t side = 0;
  ProgramResult result;
  TurnRecord record;
};

struct Schedule {
  std::array<ScheduledSide, 2> sides;  // the base and the head
  std::vector<Rename> renames;
  LaunchSettings settings;  // without `in_turns`, a process has one turn, and runs whole in it
  int pairs = 0;
  int earlier_pairs = 0;  // of other rounds, whose order it continues
  int cut_after = 0;      // it ends after this many pairs, if `time` has passed; 0 never does
  int pairs_at_once = 1;
  Seconds time{};  // to aim at
  std::function<void(Seconds pair, Seconds starting)> after_pair = [](Seconds, Seconds) {};
  std::function<void(std::vector<ProcessResult>)> keep;  // called while no process is alive
};

// Whether both sides can alternate turn by turn.
bool takes_turns(const Schedule& schedule);

// How many pairs this machine has room for: each process that waits keeps its context on the card.
int pairs_that_fit(const Host& host);

// Measures pairs of processes, of which only one works at a time, and returns how many: the
// schedule's, unless it was cut short. A benchmark that crashes or hangs becomes an error row and a
// failure of its suite, and fresh pairs go on without it.
//
// Rows that lack room for two set-ups are marked `runs_whole`, and a program that cannot start side
// by side loses `takes_turns`. The caller must then run those again; `notes` says so.
int run_pairs(const Schedule& schedule, Reasons& notes);

}  // namespace gpugate::measure
