#pragma once

#include "verdict/assessment.hpp"

namespace gpugate {

// Adds the failures, doubts and notes that concern the whole run. `setting` is that of the whole
// sides, and unset where one has no process.
void add_remarks(Assessment& assessment, const Side& base, const Side& head,
                 const std::optional<Setting>& setting, const JudgeOptions& options);

}  // namespace gpugate
