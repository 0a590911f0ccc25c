#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "render/wording/grouping.hpp"

// Fits text to a terminal. Every function here makes foreign text `printable` itself.

// The terminal's tables.

namespace gpugate::render {

inline constexpr std::size_t terminal_columns = 100;

// East Asian letters and emoji take two columns.
std::size_t columns_of(std::string_view text);

// At most `columns` of the text, with an ellipsis where it was cut.
std::string clipped(std::string_view text, std::size_t columns);

// Lines of at most `terminal_columns`, each ending in a newline. The first starts with `lead`, and
// the others with as many spaces.
std::string wrapped(std::string_view lead, std::string_view text);

// The same for a shell command, with line continuations, so that pasting it still runs it.
std::string wrapped_command(std::string_view lead, std::string_view command);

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
