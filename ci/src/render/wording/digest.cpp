#include "render/wording/digest.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <utility>

#include "render/wording/figures.hpp"
#include "render/wording/reason_text.hpp"
#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

std::string processor_of(const Machine& machine) {
  if (has_gpu(machine.head)) {
    return machine.head.gpu;
  }
  return machine.head.gpu == no_gpu && !machine.head.cpu.empty() ? "the CPU " + machine.head.cpu
                                                                 : "";
}

}  // namespace

std::string row_title(const Verdict& verdict, const RowVerdict& row) {
  return verdict.machines.size() > 1 && !row.machine.empty()
             ? fmt::format("{} [{}]", row.name, row.machine)
             : row.name;
}

std::vector<std::string> row_titles(const Verdict& verdict, const RowList& rows) {
  std::vector<std::string> titles;
  for (const RowVerdict* row : rows) {
    titles.push_back(row_title(verdict, *row));
  }
  return titles;
}

std::string times_text(const RowVerdict& row) {
  if (base_text(row).empty() || head_text(row).empty()) {
    return head_text(row);
  }
  std::string text = fmt::format("{} -> {}", base_text(row), head_text(row));
  const auto [change, low, high] = shown_change(row);
  if (row.metric && change > 10) {
    return text;  // a share of next to nothing says less than the two values
  }
  if (is_mere_noise(row)) {
    return fmt::format("{}; the change could be anything from {} to {} (threshold {})", text,
                       change_text(*low), change_text(*high), percent_text(row.threshold));
  }
  if (is_known(change)) {
    text += ", " + change_text(*change);
  }
  if (is_known(low) && is_known(high)) {
    text +=
        fmt::format(" ({}threshold {})",
                    row.metric && low == high
                        ? ""
                        : fmt::format("interval {} to {}, ", change_text(*low), change_text(*high)),
                    percent_text(row.threshold));
  }
  return text;
}

std::vector<CodeExcerpt> unseen_excerpts(const RowVerdict& row, std::vector<CodeExcerpt>& seen) {
  std::vector<CodeExcerpt> unseen;
  for (const CodeExcerpt& excerpt : row.code_excerpts) {
    if (std::ranges::find(seen, excerpt) == seen.end()) {
      unseen.push_back(seen.emplace_back(excerpt));
    }
  }
  return unseen;
}

std::string excerpt_title(const CodeExcerpt& excerpt) {
  return fmt::format("machine code of {}, with - for the base and + for the head", excerpt.kernel);
}

std::vector<std::string> excerpt_lines(const CodeExcerpt& excerpt) {
  std::vector<std::string> lines = excerpt.lines;
  if (excerpt.omitted > 0) {
    lines.push_back("  … and " +
                    count_text(static_cast<std::size_t>(excerpt.omitted), "more instruction"));
  }
  return lines;
}

RowList table_rows(const Verdict& verdict) {
  RowList rows = in_reading_order(verdict);
  std::erase_if(rows, [](const RowVerdict* row) {
    return row->verdict == RowOutcome::skipped || is_quiet_metric(*row);
  });
  return rows;
}

RowList rows_that_read(RowOutcome outcome, const Verdict& verdict) {
  RowList rows = in_reading_order(verdict);
  std::erase_if(rows, [&](const RowVerdict* row) { return standing_of(*row) != outcome; });
  return rows;
}

bool has_rates(const RowList& rows) {
  // Bytes alone are not worth a column, which would push long names onto lines of their own.
  return std::ranges::any_of(rows, [](const RowVerdict* row) {
    return row->head_seconds > 0 && (row->flops || row->items);
  });
}

std::vector<std::string> table_cells(const RowVerdict& row, bool with_rate) {
  const auto [change, low, high] = shown_change(row);
  std::string interval;
  if (row.metric && low && low == high) {
    interval = "exact";
  } else if (is_known(low) && is_known(high)) {
    interval = change_text(*low);
    interval.pop_back();  // one percent sign serves both ends
    interval += ".." + change_text(*high);
  }
  std::vector cells{base_text(row), head_text(row), known_text(change, change_text), interval,
                    known_text(row.detectable, percent_text)};
  if (with_rate) {
    cells.push_back(rate_text(row));
  }
  std::ranges::replace(cells, "", "-");
  return cells;
}

std::string reference_text(const Verdict& verdict) {
  const bool compared = !verdict.reference.empty() && verdict.reference_kind != ReferenceKind::none;
  std::string text = compared ? "Compared with " + text_of(verdict.reference) : "Measured";
  if (compared && verdict.interleaved) {
    text += ", run side by side";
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
  return text + (!verdict.ran_tests   ? "."
                 : *verdict.ran_tests ? ". The correctness tests passed."
                                      : ". The config names no correctness tests.");
}

Reasons differences(const Verdict& verdict) {
  Reasons lines;
  for (const Machine& machine : verdict.machines) {
    const std::string where = verdict.machines.size() > 1 ? " on " + machine.name : "";
    for (const FingerprintField& field : fingerprint_fields) {
      const std::string& base = machine.base.*field.member;
      const std::string& head = machine.head.*field.member;
      if (base.empty() || head.empty() || base == head || field.key == "commit") {
        continue;
      }
      lines.push_back(plain(field.key.ends_with("_id")
                                ? fmt::format("{}{}: another one", field.title, where)
                                : fmt::format("{}{}: {} -> {}", field.title, where, base, head)));
    }
  }
  return lines;
}

}  // namespace gpugate::render
