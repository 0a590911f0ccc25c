#pragma once

#include <string>

#include "model/verdict.hpp"

namespace gpugate::render {

// The verdict in one sentence, with the counts of its rows.
std::string headline_of(const Verdict& verdict);

}  // namespace gpugate::render
