#pragma once

#include <span>
#include <vector>

#include "model/results.hpp"

namespace gpugate::judge {

// One measured row in one process. It points into a `Side`, which must outlive it.
struct Observation {
  const Process* process = nullptr;
  const Row* row = nullptr;
  double seconds = 0;
  double log_seconds = 0;           // differences of logarithms are relative changes
  double repetition_deviation = 0;  // the standard deviation of the logarithms of its repetitions
};

using Observations = std::span<const Observation>;

Observation observe(const Process& process, const Row& row);

std::vector<double> log_seconds_of(Observations observations);

// The root mean square of `repetition_deviation`, without the worst process where there are five or
// more. Zero where no process has repetitions.
double repetition_deviation_of(Observations first, Observations second = {});

// The step of the timer in seconds, where the repetitions show one: they tie, and every one is a
// multiple of the smallest gap inside a side. Otherwise zero.
double timer_tick_of(Observations first, Observations second);

}  // namespace gpugate::judge
