#pragma once

#include <map>
#include <string>
#include <string_view>

#include "model/evidence.hpp"

namespace gpugate {

// Reads what `cuobjdump -res-usage` prints for one cubin, with or without `-sass`. The kernels are
// keyed by symbol. Device functions that are compiled apart from their callers are left out.
std::map<std::string, CompiledKernel> parse_cuobjdump(std::string_view listing);

// File-local kernels of different files can share a name. They count as one, with their
// instructions added up and a hash that changes when either does.
void add_namesake(CompiledKernel& kernel, const CompiledKernel& other);

}  // namespace gpugate
