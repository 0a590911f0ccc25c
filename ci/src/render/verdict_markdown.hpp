#pragma once

#include <cstddef>
#include <string>

#include "model/verdict.hpp"

namespace gpugate::render {

// A pull-request comment holds 65,536 characters; the rest is room for a marker and a link.
inline constexpr std::size_t largest_summary_bytes = 64'000;

// Never more than `largest_summary_bytes`. What does not fit is counted.
std::string verdict_markdown(const Verdict& stored);

}  // namespace gpugate::render
