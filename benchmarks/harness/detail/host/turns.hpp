#pragma once

#include <span>
#include <string>

#include "detail/host/sampling.hpp"

// Taking turns with other processes on one card, where the gate asks for it in GPUGATE_TURNS. From
// `join_turns` on, this process runs only between the gate's answer and its own next request.
// Without the gate, no call here waits. protocol/turns.hpp has the protocol.

namespace gpugate::harness {

// Says that this process has started, and waits for its first turn.
void join_turns();

// The gate's other processes that are alive beside this one.
int sibling_processes();

// Whether a row is running whose samples the gate deals out.
bool samples_in_turns();

// Gives up the turn, and waits for that of the next samples. False where the row has enough.
bool await_sample(std::span<const Sample> last_turn);

// Joins, unless that is done. Returns whether the rows that follow take turns.
bool begin_rows();

// Gives up the turn before a timed run of a plain row.
void await_run();

// Gives up the turn after a row. `failure` says why it has no time, if it has none.
void end_row(std::string row, std::string failure);

// Gives up the last turn.
void end_rows();

}  // namespace gpugate::harness
