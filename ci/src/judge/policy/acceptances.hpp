#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "judge/policy/rules.hpp"
#include "judge/rows/pairing.hpp"
#include "model/policy.hpp"
#include "model/verdict.hpp"

namespace gpugate::judge {

// What one acceptance says of one row.
struct Cover {
  const Acceptance* acceptance = nullptr;
  const AcceptedRow* row = nullptr;
};

using Covers = std::vector<Cover>;

// Slowdowns compound. The noise of each was its own, so their rooms add as squares do.
AcceptedSize size_of(const Covers& covers);

Reasons reasons_of(const Covers& covers);

// Finds the acceptances of a row, under the name that it has today. It points into `acceptances`.
class AcceptedRows {
 public:
  // `names` are today's benchmarks. A row that has no size for the class `machine` takes the
  // largest of the others.
  AcceptedRows(const std::vector<Acceptance>& acceptances, const std::vector<Rename>& renames,
               const std::set<std::string>& names, std::string machine);

  // `counter` is empty for the time.
  [[nodiscard]] Covers of(const std::string& benchmark, const std::string& counter,
                          FormerNames former) const;
  [[nodiscard]] Covers of(const RowVerdict& row) const;

  // Less those that the base's stored numbers hold already.
  [[nodiscard]] Covers of(const RowPair& pair, const std::string& counter = {}) const;

 private:
  std::map<std::pair<std::string, std::string>, Covers> covers_;  // by benchmark and counter
  std::string machine_;
};

// Whether the row was measured as slower. Measuring ends at the first slowdown that is confirmed,
// so this takes in those that still waited for it.
bool shows_slowdown(const RowVerdict& row);

// What an acceptance must hold for these rows of the verdict to pass: each one's slowdown, less
// what is accepted already.
std::vector<AcceptedRow> slowdowns_of(const std::vector<const RowVerdict*>& rows,
                                      const Verdict& verdict);

}  // namespace gpugate::judge
