#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.hpp"

// What the text formats say alike: the order of rows, and their figures in words.
namespace gpugate {

using RowList = std::vector<const RowVerdict*>;

// Follows `no_gpu_heading`.
inline constexpr std::string_view cpu_figures_warning = "Every figure here is the CPU's.";

// Errors and slowdowns first, and among those the largest change first.
RowList in_reading_order(const Verdict& verdict);

// Whether the row keeps the verdict from being `pass`.
bool blocks(const RowVerdict& row);

// The rows behind the verdict, in reading order. Undecided rows count only where none is worse.
RowList findings(const Verdict& verdict);

// The name, with its machine where a verdict has several.
std::string row_title(const Verdict& verdict, const RowVerdict& row);

// "71.30 µs -> 72.10 µs, +1.12% (interval +0.9% to +1.3%, threshold 0.5%)"; empty without figures.
std::string figures_text(const RowVerdict& row);

// Base, head, change, interval and what the row would have caught; "-" where unknown.
std::vector<std::string> figure_cells(const RowVerdict& row);

// "Compared with commit 1a2b3c4, interleaved, on NVIDIA H100."
std::string setting_text(const Verdict& verdict);

struct Remark {
  std::string text;
  std::string command;
};

// A failure, doubt or note of one line may end in ", run: COMMAND", which must stay fit to paste.
Remark split_off_command(const std::string& remark);

// "driver: 570.1 -> 580.2" for each fact that both sides know and that differs.
std::vector<std::string> differences(const Verdict& verdict);

}  // namespace gpugate
