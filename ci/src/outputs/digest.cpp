#include "outputs/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/wording.hpp"

namespace gpugate {
namespace {

bool is_known(const std::optional<double>& figure) { return figure && std::isfinite(*figure); }

std::string figure_cell(const std::optional<double>& figure, std::string (*text)(double)) {
  return is_known(figure) ? text(*figure) : "-";
}

// Rows that did not move keep the suite's own order.
std::pair<RowOutcome, double> reading_rank(const RowVerdict* row) {
  const bool moved = row->verdict <= RowOutcome::faster && is_known(row->change);
  return {row->verdict, moved ? -std::abs(*row->change) : 0.0};
}

std::string processor_of(const Machine& machine) {
  if (has_gpu(machine.head)) {
    return machine.head.gpu;
  }
  return machine.head.gpu == no_gpu && !machine.head.cpu.empty() ? "the CPU " + machine.head.cpu
                                                                 : "";
}

}  // namespace

RowList in_reading_order(const Verdict& verdict) {
  RowList rows;
  rows.reserve(verdict.benchmarks.size());
  for (const RowVerdict& row : verdict.benchmarks) {
    rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, {}, reading_rank);
  return rows;
}

bool blocks(const RowVerdict& row) { return row.verdict <= RowOutcome::inconclusive; }

RowList findings(const Verdict& verdict) {
  RowList rows = in_reading_order(verdict);
  std::erase_if(rows, [&](const RowVerdict* row) {
    return row->verdict == RowOutcome::inconclusive ? verdict.verdict != Outcome::inconclusive
                                                    : !blocks(*row);
  });
  return rows;
}

std::string row_title(const Verdict& verdict, const RowVerdict& row) {
  return verdict.machines.size() > 1 && !row.machine.empty()
             ? fmt::format("{} [{}]", row.name, row.machine)
             : row.name;
}

std::string figures_text(const RowVerdict& row) {
  if (!is_known(row.base_seconds) || !is_known(row.head_seconds)) {
    return is_known(row.head_seconds) ? duration_text(*row.head_seconds) : "";
  }
  std::string text =
      fmt::format("{} -> {}", duration_text(*row.base_seconds), duration_text(*row.head_seconds));
  if (is_known(row.change)) {
    text += ", " + change_text(*row.change);
  }
  if (is_known(row.low) && is_known(row.high)) {
    text += fmt::format(" (interval {} to {}, threshold {})", change_text(*row.low),
                        change_text(*row.high), percent_text(row.threshold));
  }
  return text;
}

std::vector<std::string> figure_cells(const RowVerdict& row) {
  std::string interval = "-";
  if (is_known(row.low) && is_known(row.high)) {
    interval = change_text(*row.low);
    interval.pop_back();  // one percent sign serves both ends
    interval += ".." + change_text(*row.high);
  }
  return {figure_cell(row.base_seconds, duration_text),
          figure_cell(row.head_seconds, duration_text), figure_cell(row.change, change_text),
          interval, figure_cell(row.detectable, percent_text)};
}

std::string setting_text(const Verdict& verdict) {
  const bool compared = !verdict.reference.empty() && verdict.reference_kind != ReferenceKind::none;
  std::string text = compared ? "Compared with " + verdict.reference : "Measured";
  if (compared && verdict.interleaved) {
    text += ", interleaved";
  }
  std::vector<std::string> processors;
  for (const Machine& machine : verdict.machines) {
    if (std::string processor = processor_of(machine); !processor.empty()) {
      processors.push_back(std::move(processor));
    }
  }
  if (!processors.empty()) {
    text += (compared ? ", on " : " on ") + list_text(processors);
  } else if (!compared) {
    return "";
  }
  if (verdict.shard) {
    text += fmt::format(" (shard {} of {})", verdict.shard->index, verdict.shard->count);
  }
  return text + ".";
}

Remark split_off_command(const std::string& remark) {
  constexpr std::string_view cue = ", run: ";
  const std::size_t place = remark.find(cue);
  if (place == std::string::npos || remark.find('\n') != std::string::npos) {
    return {.text = remark};
  }
  return {remark.substr(0, place + cue.size() - 1), remark.substr(place + cue.size())};
}

std::vector<std::string> differences(const Verdict& verdict) {
  std::vector<std::string> lines;
  for (const Machine& machine : verdict.machines) {
    const std::string where = verdict.machines.size() > 1 ? " on " + machine.name : "";
    for (const FingerprintField& field : fingerprint_fields) {
      const std::string& base = machine.base.*field.member;
      const std::string& head = machine.head.*field.member;
      if (base.empty() || head.empty() || base == head) {
        continue;
      }
      lines.push_back(field.key.ends_with("_id")
                          ? fmt::format("{}{}: another one", field.title, where)
                          : fmt::format("{}{}: {} -> {}", field.title, where, base, head));
    }
  }
  return lines;
}

}  // namespace gpugate
