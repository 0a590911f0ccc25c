#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "measure/drivers/driver.hpp"
#include "measure/run/sample_budget.hpp"
#include "measure/run/turn_taker.hpp"

namespace gpugate::measure {

// One process of a pair.
struct PairMember {
  RunRequest request;
  std::vector<std::string> names;  // of its rows, as the head calls them
  std::unique_ptr<TurnTaker> process;
  std::size_t rows_done = 0;
  TurnRecord record;
};

// A base and a head process. Either is absent where its side has no row to run.
using Pair = std::array<std::optional<PairMember>, 2>;

struct PairEnding {
  std::optional<std::size_t> gone;  // the member that crashed or hung; its partner is left waiting
  std::set<std::string> crowded;    // rows that lacked room on the card or the host
};

// Takes two processes that are ready through all their rows, one turn at a time, until both wait
// to exit. Who sets up first, and who takes each sample first, is drawn at random, because a fixed
// order biases a pair. `processes` are alive in all.
PairEnding take_turns(Pair& pair, int processes, SampleBudget& budget, std::mt19937& random);

// Whether a program's message says that memory, or the card itself, was taken.
bool lacked_room(std::string_view message);

}  // namespace gpugate::measure
