#include "render/calibration_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "render/text/columns.hpp"
#include "render/wording/reason_text.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

std::string sharpness_of(const Calibration& calibration) {
  std::vector<double> caught;
  for (const RowCalibration& row : calibration.rows) {
    if (row.catches_interleaved) {
      caught.push_back(*row.catches_interleaved);
    }
  }
  if (caught.empty()) {
    return "";
  }
  const auto [sharpest, bluntest] = std::ranges::minmax(caught);
  const std::string range =
      caught.size() == 1
          ? percent_text(sharpest)
          : fmt::format("{} to {}, by benchmark", percent_text(sharpest), percent_text(bluntest));
  return fmt::format(
      " With {} a side it catches a slowdown of {}.",
      count_text(static_cast<std::size_t>(calibration.processes), "process", "processes"), range);
}

std::string percent_or_dash(const std::optional<double>& fraction) {
  return fraction ? percent_text(*fraction) : "-";
}

}  // namespace

std::string calibration_text(const Calibration& calibration) {
  constexpr std::size_t name_columns = 48;
  std::string text = wrapped("", text_of(calibration.headline) + "." + sharpness_of(calibration));
  const auto add_line = [&text](std::string name, const auto&... cells) {
    if (name.size() > name_columns) {
      text += std::exchange(name, "") + '\n';
    }
    text += fmt::format("{:<48} {:>10} {:>8} {:>9} {:>9} {:>11}\n", name, cells...);
  };
  if (!calibration.rows.empty()) {
    text += '\n';
    add_line("benchmark", "time", "noise", "--against", "baseline", "blind_limit");
    for (const RowCalibration& row : calibration.rows) {
      add_line(printable(row.name), duration_text(row.seconds), percent_or_dash(row.noise),
               percent_or_dash(row.catches_interleaved),
               percent_or_dash(row.catches_against_baseline),
               percent_or_dash(row.needed_blind_limit));
    }
    text +=
        "\nnoise: the standard deviation between processes.\n"
        "--against, baseline: the smallest slowdown caught with that reference.\n"
        "blind_limit: what to set in the config where the present one is too tight.\n";
  }
  for (const Reason& note : calibration.notes) {
    text += wrapped("Note: ", text_of(note));
  }
  return text;
}

}  // namespace gpugate::render
