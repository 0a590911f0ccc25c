#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"
#include "model/verdict.hpp"
#include "verdict/judge.hpp"

namespace gpugate {

// Each figure is a fraction of the row's time; one that needs more processes is unset.
struct RowCalibration {
  std::string name;
  double seconds = 0;
  std::optional<double> noise;                // the standard deviation between processes
  std::optional<double> catches_interleaved;  // the smallest slowdown, with as many processes
  std::optional<double> catches_against_baseline;
  std::optional<double> needed_blind_limit;  // set where the policy's is too tight for this row
};

struct Calibration {
  // `pass` where the gate can be relied on as configured; `broken` where a row is in error or
  // nothing was measured; otherwise `inconclusive`.
  Outcome outcome = Outcome::inconclusive;
  std::string headline;
  int processes = 0;  // a side
  std::vector<RowCalibration> rows;
  std::vector<std::string> notes;
};

// `first` and `second` are interleaved runs of one build.
Calibration calibrate(const Side& first, const Side& second, const JudgeOptions& options);

// A table and advice for the operator of the machine, within 100 columns.
std::string calibration_text(const Calibration& calibration);

}  // namespace gpugate
