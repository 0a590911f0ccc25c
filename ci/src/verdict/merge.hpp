#pragma once

#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace gpugate {

struct VerdictPart {
  std::string source;  // its file, for messages
  Verdict verdict;
};

// Joins the verdicts of shards and of machine classes. A missing or doubled shard, a row judged
// twice on one machine class, or parts that measured different commits make the result `broken`.
Verdict merge_verdicts(std::vector<VerdictPart> parts);

}  // namespace gpugate
