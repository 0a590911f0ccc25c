#pragma once

#include <cstddef>
#include <string>

// Has the rows of Google Benchmark take the turns of detail/host/turns.hpp.

namespace gpugate::harness {

// While it lives, a timing loop of Google Benchmark only reports what the harness has measured.
class HarnessRow {
 public:
  HarnessRow();
  ~HarnessRow();
  HarnessRow(const HarnessRow&) = delete;
  HarnessRow& operator=(const HarnessRow&) = delete;
};

// Gives up the turn as soon as a harness row is measured. The library reports it only after its
// last repetition, and may run other rows before that.
void end_harness_row(const std::string& name, const std::string& failure);

// Lists or runs the rows that `filter` takes, and returns how many there are.
std::size_t run_rows(const std::string& filter);

}  // namespace gpugate::harness
