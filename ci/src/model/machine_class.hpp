#pragma once

#include <string>
#include <string_view>

#include "model/fingerprint.hpp"

namespace gpugate {

// The GPU model, MIG profile and power limit as a file name: "nvidia-h100-80gb-hbm3-700w".
// Without a GPU it is "cpu-" and the CPU's model, or "unknown".
std::string machine_class(const Fingerprint& fingerprint);

// What `Fingerprint::host_id` holds for a host's name. Baselines store it, so it never changes.
std::string host_id_of(std::string_view name);

}  // namespace gpugate
