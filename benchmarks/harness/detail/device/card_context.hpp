#pragma once

#include <string>

#include "detail/host/context.hpp"

namespace gpugate::harness {

// All three speak of the current device.
void add_card_context(Context& context);
std::string card_uuid();
// Cached, as the driver takes a millisecond to tell a clock rate.
double card_peak_bytes_per_second();

}  // namespace gpugate::harness
