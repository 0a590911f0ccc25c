#pragma once

#include <vector>

#include "explain/kernel_pairing.hpp"
#include "model/evidence.hpp"

namespace gpugate::explain {

// For the first few kernels whose code changed, where both sides kept their listings.
std::vector<CodeExcerpt> code_excerpts(const KernelPairing& pairing);

}  // namespace gpugate::explain
