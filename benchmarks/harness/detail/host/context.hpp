#pragma once

#include <map>
#include <string>

#include "gpugate/harness/call_site.hpp"

namespace gpugate::harness {

// The fingerprint, as keys of the results' `context`. An empty value is unknown.
using Context = std::map<std::string, std::string>;

Context host_context(const Build& build);

// Empty where it is not set.
std::string environment(const char* name);

}  // namespace gpugate::harness
