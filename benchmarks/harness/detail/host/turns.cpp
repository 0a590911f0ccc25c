#include "detail/host/turns.hpp"

#include <sched.h>

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

#include "detail/host/context.hpp"

namespace gpugate::harness {
namespace {

using Kind = protocol::Request::Kind;
using protocol::turns_variable;

struct TurnState {
  std::ofstream requests;
  std::ifstream answers;
  int processes = 1;
  bool in_rows = false;
};

TurnState& turn_state() {
  static TurnState state;
  return state;
}

// Cores differ in their neighbours and in their distance from memory and the card, so both sides of
// a pair start each turn on the same one. The thread is moved and not bound, which leaves work with
// threads of its own the whole machine.
void move_to_core(unsigned choice) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return;
  }
  int core = -1;
  for (unsigned left = choice % CPU_COUNT(&allowed) + 1; left > 0;) {
    ++core;
    left -= CPU_ISSET(core, &allowed) ? 1 : 0;
  }
  if (sched_getcpu() != core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
    sched_setaffinity(0, sizeof allowed, &allowed);
  }
}

// Returns the gate's answer: the number of its processes to go on, or 0 for no more samples.
int ask(protocol::Request request) {
  TurnState& state = turn_state();
  protocol::Answer answer;
  if (!(state.requests << line_of(std::move(request)) << std::flush) ||
      !(state.answers >> answer)) {
    std::cerr << "the gate that this process takes turns for is gone\n";
    std::_Exit(1);
  }
  move_to_core(answer.core);
  return answer.processes;
}

}  // namespace

void join_turns() {
  const std::string pipes = environment(turns_variable);
  if (pipes.starts_with('/')) {
    unsetenv(turns_variable);  // a program that this one starts has no turn of its own
    turn_state().requests.open(pipes + ".requests");
    turn_state().answers.open(pipes + ".answers");
    turn_state().processes = ask({Kind::ready});
  }
}

int sibling_processes() { return turn_state().processes - 1; }

bool samples_in_turns() { return turn_state().in_rows; }

bool await_sample(std::span<const Sample> last_turn) {
  std::ostringstream seconds;
  seconds.imbue(std::locale::classic());
  for (const Sample& sample : last_turn) {
    seconds << std::setprecision(9) << sample.time.count() << ' ';
  }
  return ask({.kind = Kind::sample, .detail = seconds.str()}) > 0;
}

bool begin_rows() {
  join_turns();
  return turn_state().in_rows = turn_state().requests.is_open();
}

void await_run() {
  if (turn_state().in_rows) {
    ask({Kind::run});
  }
}

void end_row(std::string row, std::string failure) {
  if (turn_state().in_rows) {
    ask({Kind::done, std::move(row), std::move(failure)});
  }
}

void end_rows() {
  if (std::exchange(turn_state().in_rows, false)) {
    ask({Kind::end});
    turn_state().requests.close();
  }
}

}  // namespace gpugate::harness
