#pragma once

#include "measure/plan.hpp"
#include "support/time.hpp"

namespace gpugate::measure {

// Whether a first round of this length is worth cutting short, and worth a word to the user.
bool is_long(Seconds first_round, const Sampling& sampling);

// Says how long a long first round will take, and past the budget what would shorten it.
void announce_forecast(Seconds first_round, const Sampling& sampling);

}  // namespace gpugate::measure
