#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/evidence.hpp"
#include "model/fingerprint.hpp"
#include "model/results.hpp"

namespace gpugate {

// In rising precedence: where several hold, the last wins.
enum class Outcome : std::uint8_t { pass, inconclusive, regression, broken };

inline constexpr std::array<std::string_view, 4> outcome_names{"pass", "inconclusive", "regression",
                                                               "broken"};

constexpr std::string_view to_string(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

constexpr int exit_code_of(Outcome outcome) {
  return std::array{0, 3, 1, 4}.at(static_cast<std::size_t>(outcome));
}

// In the order that a reviewer wants to read them.
enum class RowOutcome : std::uint8_t {
  error,
  missing,
  slower,
  inconclusive,
  waived,
  faster,
  same,
  added,
  not_comparable,
  skipped,
};

inline constexpr std::array<std::string_view, 10> row_outcome_names{
    "error",  "missing", "slower", "inconclusive",   "waived",
    "faster", "same",    "new",    "not_comparable", "skipped"};

constexpr std::string_view to_string(RowOutcome outcome) {
  return row_outcome_names.at(static_cast<std::size_t>(outcome));
}

// Changes are fractions of the base: 0.012 is 1.2% slower.
struct RowVerdict {
  std::string name;
  RowOutcome verdict = RowOutcome::inconclusive;
  std::string reason;  // in plain words; empty for a plain `same`
  std::optional<double> base_seconds;
  std::optional<double> head_seconds;
  std::optional<double> change;
  std::optional<double> low;
  std::optional<double> high;
  std::optional<double> detectable;  // the smallest slowdown that it would have caught
  double threshold = 0;
  double blind_limit = 0;
  double allowance = 0;  // for the machine's own shifts; part of the interval
  std::vector<double> base_process_seconds;
  std::vector<double> head_process_seconds;
  std::optional<bool> host_bound;
  std::optional<double> bytes;
  Tags tags;
  std::vector<std::string> causes;     // what the evidence shows to differ
  std::string reproduce;               // a shell command that measures this row again
  std::vector<TimelineSpan> timeline;  // of the head
  std::string machine;                 // its machine class, where a verdict merges several
};

// What the head was compared with.
enum class ReferenceKind : std::uint8_t { none, results, baseline, commit, same_build };

inline constexpr std::array<std::string_view, 5> reference_kind_names{"none", "results", "baseline",
                                                                      "commit", "same_build"};

struct Shard {
  int index = 1;  // from 1
  int count = 1;
};

// The two sides on one machine class.
struct Machine {
  std::string name;  // the class: "nvidia-h100-80gb-hbm3-700w"
  Fingerprint base;
  Fingerprint head;
  std::optional<double> control_change;
};

// The verdict JSON holds these fields under the same names, with its format's `version`.
struct Verdict {
  Outcome verdict = Outcome::inconclusive;
  std::string headline;   // the verdict in one sentence, with the counts
  std::string reference;  // in words: "baseline baselines/h100.json", "commit 1a2b3c4 (main)"
  ReferenceKind reference_kind = ReferenceKind::none;
  bool interleaved = false;
  bool no_gpu_checked = false;  // every output is then headed "no GPU code was checked"
  double false_alarm_budget = 0;
  std::vector<std::string> failures;  // beside the rows, each makes it `broken`
  std::vector<std::string> doubts;    // beside the rows, each makes it at best `inconclusive`
  std::vector<std::string> notes;     // facts and advice that block nothing
  std::vector<Machine> machines;      // one, unless merged
  std::optional<Shard> shard;
  std::vector<RowVerdict> benchmarks;
};

}  // namespace gpugate
