#include "baseline/moves.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/policy.hpp"
#include "model/wording.hpp"
#include "statistics/figure.hpp"
#include "storage/side_machine.hpp"

namespace gpugate {
namespace {

struct RowMove {
  std::string name;
  double before_seconds = 0;
  double after_seconds = 0;

  [[nodiscard]] double change() const { return after_seconds / before_seconds - 1; }
};

std::string machine_moves(const Fingerprint& before, const Fingerprint& after) {
  std::string text;
  for (const FingerprintField& field : fingerprint_fields) {
    const std::string& from = before.*field.member;
    const std::string& to = after.*field.member;
    if (from == to || from.empty() || to.empty()) {
      continue;
    }
    text += field.key.ends_with("_id")
                ? fmt::format("  recorded on another {}\n", field.title)
                : fmt::format("  {}: {} -> {}\n", field.title, printable(from), printable(to));
  }
  return text;
}

std::string move_line(std::string_view what, std::string_view times, std::string_view name) {
  return fmt::format("  {:>8}  {:<20}  {}\n", what, times, printable(name));
}

}  // namespace

std::map<std::string, double> typical_seconds(const Side& side) {
  std::map<std::string, std::vector<double>> figures;
  for (const Process& process : side.processes) {
    for (const Row& row : process.rows) {
      if (row.status == RowStatus::measured) {
        figures[row.name].push_back(process_figure(row));
      }
    }
  }
  std::map<std::string, double> typical;
  for (const auto& [name, seconds] : figures) {
    typical[name] = median(seconds);
  }
  return typical;
}

std::string describe_moves(const Side& before, const Side& after) {
  const double smallest_shown = Policy{}.threshold;
  std::map<std::string, double> gone = typical_seconds(before);
  std::vector<RowMove> moves;
  std::string arrivals;
  std::size_t still = 0;
  for (const auto& [name, seconds] : typical_seconds(after)) {
    if (const auto old = gone.extract(name); !old) {
      arrivals += move_line("new", duration_text(seconds), name);
    } else if (std::abs(seconds / old.mapped() - 1) < smallest_shown) {
      ++still;
    } else {
      moves.push_back({name, old.mapped(), seconds});
    }
  }
  std::ranges::stable_sort(moves, std::greater{}, &RowMove::change);

  std::string text = machine_moves(machine_of(before.processes), machine_of(after.processes));
  for (const RowMove& move : moves) {
    text += move_line(
        change_text(move.change()),
        duration_text(move.before_seconds) + " -> " + duration_text(move.after_seconds), move.name);
  }
  text += arrivals;
  for (const auto& [name, seconds] : gone) {
    text += move_line("dropped", duration_text(seconds), name);
  }
  if (still > 0) {
    text += fmt::format("  {} moved by less than {}\n", count_text(still, "row"),
                        percent_text(smallest_shown));
  }
  return text;
}

}  // namespace gpugate
