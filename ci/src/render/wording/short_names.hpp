#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "model/history.hpp"
#include "model/verdict.hpp"

// Names as a reader sees them. JSON, JUnit, commands and patterns keep the stored ones.

namespace gpugate::render {

// "2^26" for 67108864, "10^8" and "3,145,728". Small numbers and other text stay as they are.
std::string short_value(std::string_view value);

// With short values, and without the part that only names the timer: "kernel/tuned/2^26".
std::string short_name(std::string_view name);

// Each of these names, with what to show for it. Names that would read alike stay as they are.
using ShortNames = std::map<std::string, std::string>;
ShortNames short_names(const std::set<std::string>& stored);
ShortNames short_names(const History& history);

// The same rows in the same places. A missing row keeps its stored name, which the reader is asked
// to put in the config.
Verdict with_short_names(Verdict verdict);

}  // namespace gpugate::render
