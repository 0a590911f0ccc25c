#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/policy.hpp"
#include "model/reason.hpp"
#include "model/results.hpp"

namespace gpugate::inline model {

// A history may not fit in memory, so a commit's processes are read only when they are needed.
struct SeriesCommit {
  std::string label;
  std::function<std::vector<Process>(Reasons& notes)> processes;  // notes what it cannot read
};

// The commits measured on one machine class, oldest first.
struct Series {
  std::string machine;
  std::vector<SeriesCommit> commits;
  std::vector<Metric> metrics;  // as the latest run that stored each described it
  std::vector<Rename> renames;  // from names that an earlier release stored
  std::vector<Acceptance> acceptances;
  std::map<std::string, std::size_t>
      accepted_at;  // by id: the first of `commits` with its slowdown
  Reasons notes;
};

enum class ChangeKind : std::uint8_t { step, drift };

constexpr Names<ChangeKind, 2> names_of(ChangeKind /*any*/) {
  return {{{ChangeKind::step, "step"}, {ChangeKind::drift, "drift"}}};
}

struct LevelChange {
  std::string name;
  std::string machine;
  ChangeKind kind = ChangeKind::step;
  std::string at;     // the first commit on the new level; for drift, where it starts
  std::string until;  // for drift, where it ends
  double change = 0;
  double low = 0;
  double high = 0;
  Reason note;                   // what else changed there: the driver, the card, an acceptance
  std::optional<Metric> metric;  // where it is of one; the change is then that of its cost
};

struct Trend {
  std::string name;
  std::string machine;
  std::vector<std::string> commits;
  std::vector<double> seconds;  // one for each of `commits`
  std::optional<Metric> metric;
  std::vector<double> values;  // of the metric, in place of `seconds`
  std::optional<double>
      detectable;  // the smallest lasting step that would show; unset where none would
};

// The history JSON holds these fields under the same names, with its format's `version`.
struct History {
  std::vector<LevelChange> changes;
  std::vector<Trend> trends;  // the JSON lists those of metrics apart, as `metrics`
  Reasons notes;
};

}  // namespace gpugate::inline model
