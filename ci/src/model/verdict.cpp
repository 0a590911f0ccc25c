#include "model/verdict.hpp"

#include <algorithm>

namespace gpugate::inline model {
namespace {

bool is_about_adoption(const Reason& doubt) {
  const auto* const inner =
      doubt.values.empty() ? nullptr : std::get_if<Reasons>(&doubt.values.back());
  return doubt.code == Why::no_baseline ||
         (inner != nullptr && std::ranges::any_of(*inner, is_about_adoption));
}

}  // namespace

bool is_open(const RowVerdict& row) {
  // A metric that touches zero has only a range, which noise alone makes endless.
  const bool is_range = row.metric && row.verdict == RowOutcome::not_comparable;
  const std::optional<double> end = is_range ? row.change : row.high;
  return (row.verdict == RowOutcome::inconclusive || row.verdict == RowOutcome::not_comparable) &&
         !(end && *end < std::max(large_slowdown, row.blind_limit));
}

bool is_open(const Verdict& verdict) {
  return verdict.verdict == Outcome::inconclusive &&
         (!std::ranges::all_of(verdict.doubts, is_about_adoption) ||
          std::ranges::any_of(verdict.benchmarks, [](const auto& row) { return is_open(row); }));
}

}  // namespace gpugate::inline model
