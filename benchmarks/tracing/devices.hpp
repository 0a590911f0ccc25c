#pragma once

#include <cstdint>

#include "tracing/activity.hpp"

namespace gpugate::tracing {

// These go through the driver, loaded at run time, so they suit a program with any CUDA runtime.
// Each throws `TracingUnavailable` where there is no driver.

// Waits for the current context and for every device that is in use. It starts none.
void wait_for_devices();

// Fills in the architecture and the theoretical occupancy, as far as they can be known.
void describe_on_device(Launch& launch, std::int64_t ordinal);

}  // namespace gpugate::tracing
