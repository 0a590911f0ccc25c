#pragma once

#include <functional>
#include <string>

#include "detail/host/measurement.hpp"

namespace gpugate::harness {

// Registers a row with Google Benchmark. That library calls a benchmark anew for each repetition,
// which would repeat its set-up and its check; so `measure` runs once, for the first, and the
// later ones report the repetitions that it took.
void add_row(const std::string& name, std::function<Measurement()> measure);

}  // namespace gpugate::harness
