#include "verdict/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/wording.hpp"
#include "verdict/assessment.hpp"

namespace gpugate {
namespace {

RowCalibration calibrate_row(const RowJudgement& interleaved, const RowJudgement& in_turn) {
  const RowVerdict& row = interleaved.row;
  RowCalibration result{.name = row.name,
                        .seconds = row.head_seconds.value_or(0),
                        .catches_interleaved = row.detectable,
                        .catches_against_baseline = in_turn.row.detectable};
  if (!row.low || std::min(row.base_process_seconds.size(), row.head_process_seconds.size()) < 2) {
    return result;
  }
  result.noise = interleaved.interval.spread;
  if (row.verdict == RowOutcome::inconclusive && row.high >= row.blind_limit) {
    result.needed_blind_limit =
        std::max(blind_limit_to_suit(interleaved.interval), 1.5 * row.blind_limit);
  }
  return result;
}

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
  const auto [sharpest, bluntest] = std::minmax_element(caught.begin(), caught.end());
  const std::string range =
      caught.size() == 1
          ? percent_text(*sharpest)
          : fmt::format("{} to {}, by benchmark", percent_text(*sharpest), percent_text(*bluntest));
  return fmt::format(
      " With {} a side it catches a slowdown of {}.",
      count_text(static_cast<std::size_t>(calibration.processes), "process", "processes"), range);
}

void conclude_calibration(Calibration& calibration, const Verdict& verdict) {
  std::vector<std::string> moved;
  std::size_t undecided = 0;
  for (const RowVerdict& row : verdict.benchmarks) {
    if (row.verdict == RowOutcome::slower || row.verdict == RowOutcome::faster) {
      moved.push_back(row.name);
    }
    undecided += row.verdict == RowOutcome::inconclusive ? 1 : 0;
  }
  calibration.outcome = Outcome::inconclusive;
  if (verdict.verdict == Outcome::broken) {
    calibration.outcome = Outcome::broken;
    calibration.headline = verdict.headline;
  } else if (!moved.empty()) {
    calibration.headline = fmt::format(
        "This machine raises false alarms: one build differed from itself in {}. Find what else "
        "runs on it, or raise the threshold of those benchmarks.",
        list_text(moved));
  } else if (undecided > 0) {
    calibration.headline = fmt::format(
        "On this machine {} of {} would need reruns or a wider blind limit.{}", undecided,
        count_text(calibration.rows.size(), "benchmark"), sharpness_of(calibration));
  } else if (verdict.verdict != Outcome::pass) {
    calibration.headline = verdict.headline;
  } else {
    calibration.outcome = Outcome::pass;
    calibration.headline = "This machine is quiet enough for the gate." + sharpness_of(calibration);
  }
}

std::string percent_or_dash(const std::optional<double>& fraction) {
  return fraction ? percent_text(*fraction) : "-";
}

std::string wrapped_to_terminal(std::string_view paragraph) {
  constexpr std::size_t columns = 100;
  std::string lines;
  while (paragraph.size() > columns && paragraph.find(' ') != std::string_view::npos) {
    const std::size_t space = std::min(paragraph.rfind(' ', columns), paragraph.size());
    const std::size_t end = space < paragraph.size() ? space : paragraph.find(' ');
    lines += fmt::format("{}\n", paragraph.substr(0, end));
    paragraph.remove_prefix(end + 1);
  }
  return fmt::format("{}{}\n", lines, paragraph);
}

}  // namespace

Calibration calibrate(const Side& first, const Side& second, const JudgeOptions& options) {
  JudgeOptions plain = options;
  plain.policy.waivers.clear();
  plain.interleaved = false;
  const Assessment in_turn = assess(first, second, plain);
  plain.interleaved = true;
  Assessment interleaved = assess(first, second, plain);

  Calibration calibration;
  for (std::size_t index = 0; index < interleaved.rows.size(); ++index) {
    const RowVerdict& row = interleaved.rows[index].row;
    if (row.head_seconds) {
      calibration.rows.push_back(calibrate_row(interleaved.rows[index], in_turn.rows[index]));
      calibration.processes =
          std::max(calibration.processes, static_cast<int>(row.head_process_seconds.size()));
    }
  }
  const Verdict verdict = verdict_of(std::move(interleaved));
  calibration.notes = verdict.doubts;
  calibration.notes.insert(calibration.notes.end(), verdict.notes.begin(), verdict.notes.end());
  conclude_calibration(calibration, verdict);
  return calibration;
}

std::string calibration_text(const Calibration& calibration) {
  constexpr std::size_t name_columns = 48;
  std::string text = wrapped_to_terminal(printable(calibration.headline));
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
  for (const std::string& note : calibration.notes) {
    text += wrapped_to_terminal("Note: " + printable(note));
  }
  return text;
}

}  // namespace gpugate
