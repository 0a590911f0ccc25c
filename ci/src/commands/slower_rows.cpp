#include "commands/slower_rows.hpp"

#include "explain/explain.hpp"
#include "judge/judge.hpp"

namespace gpugate::commands {

std::vector<SlowerRow> slower_rows_of(const Experiment& experiment) {
  return explain::slower_rows(
      judge::judge(experiment),
      experiment.rebuilt.processes.empty() ? experiment.base : experiment.rebuilt,
      experiment.policy.renames);
}

}  // namespace gpugate::commands
