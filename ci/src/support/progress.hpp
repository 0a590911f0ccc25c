#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace gpugate::inline support {

// One line on stderr, which leaves stdout to the result.
void announce(std::string_view text);

// Counts the steps of long work on stderr. A terminal gets one line that is rewritten; a log gets
// a line at the start and another now and then.
class Progress {
 public:
  Progress(std::string title, int steps);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(Progress&&) = delete;

  void step();

  // Time that no step repeats, and so says nothing of the time that is left.
  void leave_out(std::chrono::steady_clock::duration time) { started_ += time; }

 private:
  std::string title_;
  int steps_;
  int done_ = 0;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point logged_ = started_;
};

}  // namespace gpugate::inline support
