#include "outputs/verdict_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "model/wording.hpp"
#include "outputs/columns.hpp"
#include "outputs/digest.hpp"
#include "outputs/reasons.hpp"

namespace gpugate {
namespace {

constexpr std::size_t most_explained_rows = 20;
constexpr std::size_t widest_figure = 17;

// SGR codes, in the order of `Outcome` and of `RowOutcome`. Blue, not green, stands against red.
constexpr std::array<std::string_view, 4> outcome_styles{"1;34", "1;33", "1;31", "1;35"};
constexpr std::array<std::string_view, 10> row_styles{"1;35", "1;35", "1;31", "33", "33",
                                                      "34",   "",     "2",    "2",  "2"};

// A name, the figures, and the verdict.
struct TableLine {
  std::string name;
  std::vector<std::string> figures;
  std::string_view verdict;
  std::string_view style;
};

// Where names are too wide, the suffix that only names the timer goes, unless two would then match.
void drop_timer_suffixes(std::vector<TableLine>& lines, std::size_t room) {
  if (std::ranges::all_of(lines, [&](const auto& line) { return columns_of(line.name) <= room; })) {
    return;
  }
  std::vector<std::string> names;
  for (const TableLine& line : lines) {
    std::string& name = names.emplace_back(line.name);
    for (const std::string_view suffix : {"/manual_time", "/real_time"}) {
      if (name.ends_with(suffix)) {
        name.resize(name.size() - suffix.size());
      }
    }
  }
  if (std::set(names.begin(), names.end()).size() == names.size()) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
      lines[index].name = std::move(names[index]);
    }
  }
}

class TerminalReport {
 public:
  TerminalReport(const Verdict& verdict, bool color) : verdict_(verdict), color_(color) {}

  std::string text() && {
    if (verdict_.no_gpu_checked) {
      add_block(styled(fmt::format("{}\n", no_gpu_heading), "1;33") +
                wrapped("", cpu_figures_warning));
    }
    add_tables();
    add_block(reasons_text());
    add_block(labelled("differs: ", differences(verdict_)) + labelled("note: ", verdict_.notes));
    add_explanations();
    add_block(labelled("doubt: ", verdict_.doubts) + labelled("failure: ", verdict_.failures));
    const std::string setting = setting_text(verdict_);
    add_block((setting.empty() ? "" : wrapped("", setting)) +
              styled(wrapped(fmt::format("{}: ", to_string(verdict_.verdict)), verdict_.headline),
                     outcome_styles.at(static_cast<std::size_t>(verdict_.verdict))));
    return std::move(text_);
  }

 private:
  static std::string_view style_of(const RowVerdict& row) {
    return row_styles.at(static_cast<std::size_t>(row.verdict));
  }

  static std::string labelled(std::string_view label, const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) {
      const Remark remark = split_off_command(item);
      // A failure may carry a log, which needs its line breaks.
      std::istringstream lines(remark.text);
      std::string lead(label);
      for (std::string line; std::getline(lines, line); lead.assign(label.size(), ' ')) {
        text += wrapped(lead, line);
      }
      text += remark.command.empty() ? "" : wrapped_command(lead, remark.command);
    }
    return text;
  }

  // `lines` ends in a newline, which stays outside the style.
  [[nodiscard]] std::string styled(std::string lines, std::string_view style) const {
    if (!color_ || style.empty()) {
      return lines;
    }
    lines.pop_back();
    return fmt::format("\x1b[{}m{}\x1b[0m\n", style, lines);
  }

  void add_block(const std::string& block) {
    text_ += text_.empty() || block.empty() ? block : "\n" + block;
  }

  void add_tables() {
    std::map<std::string_view, std::vector<TableLine>> tables;
    for (const RowVerdict* row : in_reading_order(verdict_)) {
      if (row->verdict == RowOutcome::skipped) {
        continue;
      }
      auto& lines = tables[verdict_.machines.size() > 1 ? std::string_view(row->machine) : ""];
      if (lines.empty()) {
        lines.push_back({verdict_.no_gpu_checked ? "CPU benchmark" : "benchmark",
                         {"base", "head", "change", "interval", "catches"},
                         "verdict",
                         "1"});
      }
      lines.push_back(
          {printable(row->name), figure_cells(*row), to_string(row->verdict), style_of(*row)});
      for (std::string& figure : lines.back().figures) {
        figure = clipped(figure, widest_figure);
      }
    }
    for (auto& [machine, lines] : tables) {
      add_block((machine.empty() ? "" : wrapped("on ", machine)) + table_text(lines));
    }
  }

  // A name too wide for its column gets a line of its own: cutting it could make two names one.
  [[nodiscard]] std::string table_text(std::vector<TableLine>& lines) const {
    std::vector<std::size_t> widths(lines.front().figures.size());
    std::size_t taken = 0;
    for (const TableLine& line : lines) {
      taken = std::max(taken, 2 + line.verdict.size());
      for (std::size_t column = 0; column < widths.size(); ++column) {
        widths[column] = std::max(widths[column], columns_of(line.figures[column]) + 1);
      }
    }
    for (const std::size_t width : widths) {
      taken += width;
    }
    const std::size_t room = terminal_columns - std::min(taken, terminal_columns);
    drop_timer_suffixes(lines, room);
    std::size_t name_width = 0;
    for (const TableLine& line : lines) {
      name_width = std::max(name_width, std::min(columns_of(line.name), room));
    }
    const std::size_t gap = name_width + widths.size() <= room ? 1 : 0;
    std::string text;
    for (const TableLine& line : lines) {
      const std::size_t columns = columns_of(line.name);
      std::string cells = columns <= name_width
                              ? line.name + std::string(name_width - columns, ' ')
                              : wrapped("", line.name) + std::string(name_width, ' ');
      for (std::size_t column = 0; column < widths.size(); ++column) {
        cells.append(widths[column] + gap - columns_of(line.figures[column]), ' ');
        cells += line.figures[column];
      }
      text += styled(fmt::format("{}  {}\n", cells, line.verdict), line.style);
    }
    return text;
  }

  [[nodiscard]] std::string reasons_text() const {
    const std::vector<ReasonGroup> groups = group_by_reason(verdict_);
    std::string text;
    for (std::size_t index = 0; index < std::min(groups.size(), most_explained_rows); ++index) {
      const ReasonGroup& group = groups[index];
      text += wrapped(fmt::format("{} {}: ", group.titles.size(), to_string(group.verdict)),
                      group.reason);
      text += styled(wrapped("  ", list_text(group.titles, 2)), "2");
    }
    if (groups.size() > most_explained_rows) {
      text += fmt::format("{}; the JSON has them all.\n",
                          count_text(groups.size() - most_explained_rows, "more reason"));
    }
    return text;
  }

  void add_explanations() {
    const RowList rows = findings(verdict_);
    const std::size_t blocking = rows.size();
    for (std::size_t index = 0; index < std::min(blocking, most_explained_rows); ++index) {
      const RowVerdict& row = *rows[index];
      std::string block =
          styled(wrapped(fmt::format("{}: ", to_string(row.verdict)), row_title(verdict_, row)),
                 style_of(row));
      for (const std::string& fact : {figures_text(row), row.reason}) {
        block += fact.empty() ? "" : wrapped("  ", fact);
      }
      block += labelled("  cause: ", row.causes);
      block += row.reproduce.empty() ? "" : wrapped_command("  reproduce: ", row.reproduce);
      add_block(block);
    }
    if (blocking > most_explained_rows) {
      add_block(fmt::format("The report and the JSON explain {}.\n",
                            count_text(blocking - most_explained_rows, "more benchmark")));
    }
  }

  const Verdict& verdict_;
  bool color_;
  std::string text_;
};

}  // namespace

std::string verdict_text(const Verdict& verdict, bool color) {
  return TerminalReport(verdict, color).text();
}

}  // namespace gpugate
