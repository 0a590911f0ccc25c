#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "explain/kernel_pairing.hpp"
#include "model/evidence.hpp"

namespace gpugate::explain {

// Reads what `cuobjdump -res-usage` prints for one cubin, with or without `-sass`. The kernels are
// keyed by symbol. Device functions that are compiled apart from their callers are left out.
std::map<std::string, CompiledKernel> parse_cuobjdump(std::string_view listing);

// For the first few kernels whose code changed, where both sides kept their listings.
std::vector<CodeExcerpt> code_excerpts(const KernelPairing& pairing);

}  // namespace gpugate::explain
