#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "render/wording/grouping.hpp"

// The terminal's tables.

namespace gpugate::render {

// `lines` ends in a newline, which stays outside the style. An empty style changes nothing.
std::string styled(std::string lines, std::string_view style);

// SGR codes. Blue, not green, stands against red.
std::string_view style_of(Outcome outcome);
std::string_view style_of(RowOutcome outcome);

// A line for each of these rows, in a table for each machine.
std::vector<std::string> row_tables(const Verdict& verdict, const RowList& rows, bool color);

// A line for each of the families that fared worst, with its counts and its geometric mean.
std::string family_table(const Verdict& verdict, bool color);

}  // namespace gpugate::render
