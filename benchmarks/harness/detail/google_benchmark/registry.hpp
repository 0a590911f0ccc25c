#pragma once

#include <string>
#include <vector>

#include "gpugate/harness/registration.hpp"

namespace gpugate::harness {

// Of the files that registered benchmarks. Optimised only if all are.
const Build& measured_build();

// A sentence for each benchmark that could not be registered.
const std::vector<std::string>& refusals();

}  // namespace gpugate::harness
