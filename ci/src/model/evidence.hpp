#pragma once

#include <map>
#include <string>
#include <vector>

namespace gpugate {

// One kernel, copy or fill on the GPU. Times count from the start of the traced work.
struct TimelineSpan {
  std::string kind;  // "kernel", "copy_in", "copy_out", "copy", "fill" or "migration"
  std::string name;
  int stream = 0;
  double start_seconds = 0;
  double end_seconds = 0;
};

// What one iteration of a benchmark really did.
struct Trace {
  std::vector<TimelineSpan> timeline;
};

// What the benchmarks of one side did, and the code they did it with.
struct Evidence {
  std::map<std::string, Trace> traces;  // by `Row::name`
  std::vector<std::string> gaps;        // what could not be recorded, and why
};

}  // namespace gpugate
