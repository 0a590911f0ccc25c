#pragma once

#include <optional>
#include <string>

namespace gpugate::inline support {

// The path of one of the CUDA toolkit's programs: what the environment's `variable` names if that
// is set; else on PATH, beside nvcc, or in the toolkit's usual places.
std::optional<std::string> find_cuda_tool(const std::string& name, const std::string& variable);

}  // namespace gpugate::inline support
