#pragma once

#include <set>
#include <string>
#include <vector>

namespace gpugate::inline model {

// Changes are fractions, and those of a metric are of its cost, as in a `RowVerdict`.
struct AcceptedRow {
  std::string name;     // of the benchmark, when it was accepted
  std::string metric;   // a counter; empty for the time
  std::string machine;  // its class, where the verdict held several
  double measured = 0;
  double up_to = 0;  // with room for the noise of that measurement
};

// The slowdowns that one change means to make. It counts only against a reference from before that
// change.
struct Acceptance {
  std::string id;
  std::string file;  // relative to the project's root
  std::string reason;
  std::string commit;  // that was measured as slower; empty where the changes were uncommitted
  std::vector<AcceptedRow> rows;
  // Rows of a baseline that were recorded again since, and so hold the slowdown already.
  std::set<std::string> settled;
};

// All that is accepted of one row since the reference.
struct AcceptedSize {
  double measured = 0;
  double up_to = 0;
  std::vector<std::string> ids;
};

// What is left of `change` once `part` of it is taken out.
inline double change_beyond(double change, double part) { return (change - part) / (1 + part); }

}  // namespace gpugate::inline model
