#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/policy.hpp"

namespace gpugate {

// Whether `pattern` matches all of `name`: `*` stands for any text and `?` for one character.
// It takes at most length times length steps.
bool matches(std::string_view pattern, std::string_view name);

// What `rename` turns `name` into; nothing where it does not match.
std::optional<std::string> renamed(const Rename& rename, std::string_view name);

}  // namespace gpugate
