#pragma once

#include <vector>

#include "model/results.hpp"

namespace gpugate {

// The fingerprint that a run is filed under. A suite may mix GPU programs with plain ones, which
// know less of the machine, so this is the first that names a GPU, else a CPU.
Fingerprint machine_of(const std::vector<Process>& processes);

}  // namespace gpugate
