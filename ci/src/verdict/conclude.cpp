#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "model/wording.hpp"
#include "verdict/judge.hpp"

namespace gpugate {
namespace {

class Tally {
 public:
  explicit Tally(const std::vector<RowVerdict>& rows) {
    for (const RowVerdict& row : rows) {
      const auto index = static_cast<std::size_t>(row.verdict);
      ++counts_.at(index);
      if (worst_.at(index) == nullptr || row.change > worst_.at(index)->change) {
        worst_.at(index) = &row;
      }
    }
  }

  [[nodiscard]] std::size_t of(RowOutcome outcome) const {
    return counts_.at(static_cast<std::size_t>(outcome));
  }

  [[nodiscard]] const RowVerdict& worst(RowOutcome outcome) const {
    return *worst_.at(static_cast<std::size_t>(outcome));
  }

  // "kernel/a is", "kernel/a and 2 other benchmarks are".
  [[nodiscard]] std::string subject(RowOutcome outcome) const {
    const std::string& name = worst(outcome).name;
    return of(outcome) == 1
               ? name + " is"
               : fmt::format("{} and {} are", name, count_text(of(outcome) - 1, "other benchmark"));
  }

  // " (2 slower, 38 same)".
  [[nodiscard]] std::string text() const {
    std::string text;
    for (std::size_t index = 0; index < counts_.size(); ++index) {
      if (counts_.at(index) > 0) {
        std::string name(row_outcome_names.at(index));
        std::replace(name.begin(), name.end(), '_', ' ');
        name = name == "error" ? "in error" : name;
        text += (text.empty() ? " (" : ", ") + count_text(counts_.at(index), name, name);
      }
    }
    return text.empty() ? text : text + ")";
  }

 private:
  std::array<std::size_t, row_outcome_names.size()> counts_{};
  std::array<const RowVerdict*, row_outcome_names.size()> worst_{};
};

struct Conclusion {
  Outcome outcome;
  std::string sentence;
};

// A failure may carry a log; the headline takes its first line.
std::string opening_of(const std::string& remark) {
  std::string line = remark.substr(0, remark.find('\n'));
  line.erase(line.find_last_not_of(".: ") + 1);
  return line;
}

std::string regression_sentence(const Tally& tally) {
  const RowVerdict& worst = tally.worst(RowOutcome::slower);
  const std::string change = worst.change ? percent_text(*worst.change) + " " : "";
  const std::size_t count = tally.of(RowOutcome::slower);
  if (count == 1) {
    return fmt::format("One benchmark got slower: {} is {}slower", worst.name, change);
  }
  return fmt::format("{} got slower, {} most of all{}", count_text(count, "benchmark"), worst.name,
                     worst.change ? ", by " + percent_text(*worst.change) : "");
}

Conclusion conclusion_of(const Verdict& verdict, const Tally& tally) {
  if (!verdict.failures.empty()) {
    return {Outcome::broken, "The run is broken: " + opening_of(verdict.failures.front())};
  }
  if (tally.of(RowOutcome::error) > 0) {
    return {Outcome::broken,
            "The run is broken: " + tally.subject(RowOutcome::error) + " in error"};
  }
  if (tally.of(RowOutcome::missing) > 0) {
    return {Outcome::broken,
            "The run is broken: " + tally.subject(RowOutcome::missing) + " missing"};
  }
  if (tally.of(RowOutcome::slower) > 0) {
    return {Outcome::regression, regression_sentence(tally)};
  }
  if (!verdict.doubts.empty()) {
    return {Outcome::inconclusive, "The gate cannot tell: " + opening_of(verdict.doubts.front())};
  }
  if (tally.of(RowOutcome::inconclusive) > 0) {
    const std::string& reason = tally.worst(RowOutcome::inconclusive).reason;
    return {Outcome::inconclusive,
            fmt::format("The gate cannot tell: {} undecided{}{}",
                        tally.subject(RowOutcome::inconclusive), reason.empty() ? "" : "; ",
                        opening_of(reason.substr(0, reason.find(';'))))};
  }
  if (tally.of(RowOutcome::waived) > 0) {
    return {Outcome::pass, "Nothing is slower, apart from what is waived"};
  }
  if (tally.of(RowOutcome::same) + tally.of(RowOutcome::faster) == 0) {
    return {Outcome::inconclusive, "The gate cannot tell: no benchmark had a comparable base"};
  }
  return {Outcome::pass, "Nothing is slower"};
}

}  // namespace

void conclude(Verdict& verdict) {
  const Tally tally(verdict.benchmarks);
  const Conclusion conclusion = conclusion_of(verdict, tally);
  verdict.verdict = conclusion.outcome;
  verdict.headline = conclusion.sentence + tally.text() + ".";
}

}  // namespace gpugate
