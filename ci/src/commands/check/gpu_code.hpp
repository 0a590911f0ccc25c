#pragma once

#include "formats/config/config.hpp"
#include "model/experiment.hpp"

namespace gpugate::commands {

// Whether the project surely has no GPU code that a run without a GPU could have missed: no row was
// skipped, it has no baseline of a GPU, and no source or build file names one. In doubt, false.
bool is_cpu_project(const formats::Config& config, const Experiment& experiment);

}  // namespace gpugate::commands
