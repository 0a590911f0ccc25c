#pragma once

#include <span>

#include "model/results.hpp"

namespace gpugate {

// `values` must not be empty.
double median(std::span<const double> values);

// The one figure that stands for a measured row in its process: the median of its repetitions.
double process_figure(const Row& row);

}  // namespace gpugate
