#pragma once

#include <string>

#include "model/verdict.hpp"

namespace gpugate::render {

struct TextStyle {
  bool color = false;
  bool brief = false;  // past 100 rows, families and groups stand in for them
};

// For a terminal of 100 columns. The verdict comes last, where a log leaves the eye.
std::string verdict_text(const Verdict& verdict, const TextStyle& style);

}  // namespace gpugate::render
