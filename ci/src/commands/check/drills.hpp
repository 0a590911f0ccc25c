#pragma once

#include <string>
#include <vector>

#include "commands/check/project.hpp"
#include "model/outcome.hpp"

namespace gpugate::commands {

// A fault that a program switches on where GPUGATE_DRILL holds its name.
struct Drill {
  std::string name;  // with its argument, if it was given one: "extra_work:0.03"
  Outcome expected = Outcome::regression;
  std::string filter;  // of the rows that it touches
  std::string cause;   // text that a named cause must contain; may be empty
  std::string description;
  std::string counted_cause;  // takes the place of `cause` where hardware counters were read
};

// Reads the output of --list-drills: those fields, with tabs between; the last is optional. Throws
// `InputError`.
std::vector<Drill> parse_drills(const std::string& text, const std::string& program);

// The drills that `wanted` names, each as NAME or NAME:ARGUMENT; all where it is empty.
std::vector<Drill> choose_drills(const std::vector<Drill>& drills,
                                 const std::vector<std::string>& wanted);

struct DrillOptions {
  MeasureOptions measure;
  std::string program;  // empty for the one named *_drills in build/bin
  std::vector<std::string> only;
  int unchanged = 0;
  bool no_faults = false;
  std::string out;
};

// Returns 0 where every run ended as it should, 1 where one did not, and 3 where one was skipped.
int run_drills(const DrillOptions& options);

}  // namespace gpugate::commands
