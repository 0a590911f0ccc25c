#pragma once

#include <string>
#include <string_view>

#include "protocol/activity.hpp"

namespace gpugate::tracing {

using protocol::Activity;
using protocol::Launch;

// JSON on one line. Written by hand so that users' benchmarks need no JSON library.
std::string to_json(const Activity& activity);
std::string json_string(std::string_view text);

}  // namespace gpugate::tracing
