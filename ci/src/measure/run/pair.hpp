#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>

#include "measure/drivers/driver.hpp"
#include "measure/run/sample_budget.hpp"
#include "measure/run/turn_taker.hpp"

namespace gpugate::measure {

struct RowToRun {
  std::string benchmark;  // as its program lists it
  std::string name;       // as the head's suite calls it
};

// One process of a pair.
struct PairMember {
  RunRequest request;
  std::deque<RowToRun> rows_left;  // in the order listed; none where it has one turn
  std::unique_ptr<TurnTaker> process;
  TurnRecord record;
};

struct Pair {
  // The base and the head. Either is absent where its side has no row to run.
  std::array<std::optional<PairMember>, 2> members;
  std::size_t first = 0;  // the side that starts, and sets its first row up, before the other
};

struct PairEnding {
  std::optional<std::size_t> gone;  // the member that crashed or hung; its partner is left waiting
  std::set<std::string> crowded;    // rows that lacked room on the card or the host
};

// Takes two processes that are ready through all their rows, one turn at a time, until both wait
// to exit. A fixed order biases a pair, so the sides set up first in turn, and who takes each
// sample first is drawn at random. `processes` are alive in all.
PairEnding take_turns(Pair& pair, int processes, SampleBudget& budget, std::mt19937& random);

// Whether a program's message says that memory, or the card itself, was taken.
bool lacked_memory(std::string_view message);

}  // namespace gpugate::measure
