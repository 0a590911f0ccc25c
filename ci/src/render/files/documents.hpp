#pragma once

#include <cstddef>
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

// A pull-request comment holds 65,536 characters; the rest is room for a marker and a link.
inline constexpr std::size_t largest_summary_bytes = 64'000;

// Never more than `largest_summary_bytes`. What does not fit is counted.
std::string verdict_markdown(const Verdict& stored);

// One test case for each benchmark, failure and doubt. What was not judged is a skipped test.
std::string verdict_junit(const Verdict& verdict);

}  // namespace gpugate::render
