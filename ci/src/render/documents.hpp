#pragma once

#include <string>

#include "model/history.hpp"
#include "model/verdict.hpp"

namespace gpugate::render {

// What `--format json` prints.
std::string verdict_json(const Verdict& verdict);
std::string history_json(const History& history);

// The same, for the package that draws the page: each number that it prints comes as text too.
std::string verdict_page_data(const Verdict& stored);
std::string history_page_data(const History& history);

}  // namespace gpugate::render
