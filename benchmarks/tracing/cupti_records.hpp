#pragma once

#include <cupti_activity.h>

#include <optional>

#include "tracing/activity.hpp"

namespace gpugate::tracing {

// Nothing for a kind of record that is not traced.
std::optional<Activity> read_record(const CUpti_Activity& record);

}  // namespace gpugate::tracing
