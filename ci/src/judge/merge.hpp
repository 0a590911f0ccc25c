#pragma once

#include <vector>

#include "model/verdict.hpp"

namespace gpugate::judge {

// Joins the verdicts of shards and of machine classes. A missing or doubled shard, a row judged
// twice on one machine class, or parts that measured different commits make the result `broken`.
// It is the whole that is accepted, so `how_to_accept` stands in for that advice of the parts.
Verdict merge_verdicts(std::vector<VerdictPart> parts, const Reason& how_to_accept = {});

}  // namespace gpugate::judge
