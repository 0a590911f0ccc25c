#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/evidence.hpp"

namespace gpugate {

// What can differ between two sides, the likeliest cause of a slowdown first. Each tends to bring
// about those below it: pageable copies end an overlap, and narrow loads enlarge a grid.
enum class DifferenceKind : std::uint8_t {
  memory_kind,
  overlap,
  spills,
  access_width,
  block_size,
  more_work,
  calls,
  code,
  resources,
  grid,
  other_kernel,
};

struct Difference {
  DifferenceKind kind;
  std::string text;
};

using Differences = std::vector<Difference>;

// Each function is pure, and finds nothing where the two sides did the same.

// Between two builds of one kernel. Spills and widths count only where they got worse.
Differences code_differences(const CompiledKernel& base, const CompiledKernel& head);

// In the kernels that two traces launched, and in their code where the evidence has it.
Differences launch_differences(const Trace& base, const Trace& head, const Evidence& base_evidence,
                               const Evidence& head_evidence);

// In copies, fills, calls and overlap.
Differences transfer_differences(const Trace& base, const Trace& head);

// "1,048,576"
std::string figure_text(double figure);

}  // namespace gpugate
