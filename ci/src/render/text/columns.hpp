#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Fits text to a terminal. Every function here makes foreign text `printable` itself.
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

}  // namespace gpugate::render
