#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/history.hpp"
#include "model/verdict.hpp"

namespace gpugate::render {

// The values of `--format`: text, brief, json, markdown and junit.
std::vector<std::string> verdict_format_names();

// Ends with a newline. Only text and brief take `color`. An unknown format is an InputError.
std::string render(const Verdict& verdict, std::string_view format, bool color = false);

// The values of `--format`: text and json.
std::vector<std::string> history_format_names();

std::string render(const History& history, std::string_view format);

// What to print where a person reads along, as on a terminal or in a job's log: text is brief.
std::string format_for_reader(const std::string& format);

bool stdout_is_terminal();

// Whether standard output is a terminal that shows colour, and NO_COLOR is unset or empty.
bool stdout_wants_color();

}  // namespace gpugate::render
