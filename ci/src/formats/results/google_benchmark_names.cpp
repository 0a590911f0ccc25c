#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/results/google_benchmark.hpp"
#include "formats/results/results.hpp"

namespace gpugate::formats {
namespace {

constexpr std::array<std::string_view, 4> statistic_names{"mean", "median", "stddev", "cv"};

struct SplitName {
  std::string stem;
  std::string suffix;  // after the last underscore

  explicit SplitName(const std::string& name) {
    if (const std::size_t at = name.rfind('_'); at != std::string::npos && at > 0) {
      stem = name.substr(0, at);
      suffix = name.substr(at + 1);
    }
  }
  [[nodiscard]] bool is_statistic() const {
    return std::ranges::find(statistic_names, suffix) != statistic_names.end();
  }
  [[nodiscard]] bool is_complexity() const { return suffix == "BigO" || suffix == "RMS"; }
};

// What the names of a file say of rows that do not state their type. A benchmark may well be called
// "reduce_mean" beside "reduce" and "reduce_median". Real aggregates agree in their
// iterations, and follow several repetitions, or else none and then hold a standard deviation.
class Relatives {
 public:
  explicit Relatives(const std::deque<ReportedRow>& rows) {
    for (const ReportedRow& row : rows) {
      if (const SplitName split{row.name}; row.type == RunType::unstated) {
        iterations_[row.name].push_back(row.iterations);
        has_plain_rows_ = has_plain_rows_ || !(split.is_statistic() || split.is_complexity());
      }
    }
  }

  [[nodiscard]] bool is_statistic(const ReportedRow& row, const SplitName& split) const {
    const auto agrees = [&](std::string_view statistic) {
      return std::ranges::count(of(split.stem + '_' + std::string(statistic)), row.iterations) > 0;
    };
    const auto is_absent_or_agrees = [&](std::string_view statistic) {
      return of(split.stem + '_' + std::string(statistic)).empty() || agrees(statistic);
    };
    const std::size_t repetitions = of(split.stem).size();
    const bool is_repeated = std::ranges::count(of(row.name), row.iterations) > 1;
    // A file may have been cut down to some of its aggregates.
    return has_plain_rows_ ? agrees("mean") && (repetitions == 0 ? agrees("stddev")
                                                                 : repetitions > 1 && !is_repeated)
                           : std::ranges::all_of(statistic_names, is_absent_or_agrees);
  }

  [[nodiscard]] bool has(const std::string& name) const { return !of(name).empty(); }

 private:
  [[nodiscard]] std::span<const int> of(const std::string& name) const {
    const auto found = iterations_.find(name);
    return found == iterations_.end() ? std::span<const int>{} : found->second;
  }

  std::unordered_map<std::string, std::vector<int>> iterations_;
  bool has_plain_rows_ = false;
};

}  // namespace

void classify_rows(std::deque<ReportedRow>& rows) {
  const Relatives relatives(rows);
  const ReportedRow* summary = nullptr;  // the statistic that the last row belongs with
  for (ReportedRow& row : rows) {
    if (row.type == RunType::iteration ||
        (row.type == RunType::aggregate && !row.run_name.empty() && !row.aggregate_name.empty())) {
      continue;
    }
    const SplitName split{row.name};
    if (row.type == RunType::unstated) {
      const bool is_custom_statistic =
          summary != nullptr && row.iterations == summary->iterations &&
          row.name.starts_with(summary->run_name + '_') &&
          row.name.find('/', summary->run_name.size()) == std::string::npos &&
          !relatives.has(row.name + "_mean");
      const bool is_aggregate =
          (split.is_complexity() && relatives.has(split.stem + "_BigO")) ||
          !row.aggregate_name.empty() ||
          (split.is_statistic() ? relatives.is_statistic(row, split) : is_custom_statistic);
      row.type = is_aggregate && !row.failed ? RunType::aggregate : RunType::iteration;
    }
    if (row.type == RunType::iteration) {
      summary = nullptr;
    } else if (split.is_statistic()) {
      summary = &row;
      row.run_name = split.stem;
      row.aggregate_name = split.suffix;
    } else if (row.run_name.empty()) {
      row.run_name = row.name;
    }
  }
}

}  // namespace gpugate::formats
