#pragma once

#include "model/evidence.hpp"
#include "runner/launch.hpp"

namespace gpugate {

// Runs each harness program that has used the card once more, under its tracer, and reads the
// compiled kernels of every program that has. Whatever fails becomes a gap.
Evidence gather_evidence(const Suite& suite, const LaunchSettings& settings);

}  // namespace gpugate
