#include "judge/rows/assessment.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "judge/policy/acceptances.hpp"
#include "judge/programs/whole_programs.hpp"
#include "judge/rows/metrics.hpp"

namespace gpugate::judge {
namespace {

Processes all_processes(const Side& side) {
  Processes processes;
  for (const Process& process : side.processes) {
    processes.push_back(&process);
  }
  return processes;
}

// A suite of several programs, or a baseline updated in part, gives its rows different processes,
// so each row has conditions of its own. Most share them.
class RowConditions {
 public:
  explicit RowConditions(std::optional<bool> interleaved) : interleaved_(interleaved) {}

  const Conditions& of(const RowPair& pair) {
    const auto [entry, is_new] = known_.try_emplace(
        {processes_of(pair.base.observations), processes_of(pair.head.observations)});
    if (is_new) {
      entry->second = conditions_of(entry->first.first, entry->first.second, interleaved_);
    }
    return entry->second;
  }

 private:
  std::optional<bool> interleaved_;
  std::map<std::pair<Processes, Processes>, Conditions> known_;
};

bool is_paired(const RowPair& pair) {
  return pair.base.measured() && pair.head.measured() && pair.head.error == nullptr;
}

}  // namespace

bool Assessment::has(RowOutcome outcome) const {
  return std::ranges::any_of(rows, [&](const auto& one) { return one.row.verdict == outcome; });
}

double false_alarm_budget_of(const Experiment& experiment) {
  return experiment.policy.false_alarm_budget / experiment.shard.value_or(Shard{}).count /
         experiment.references;
}

Assessment assess(const Experiment& experiment, const Side& base, const Side& head,
                  std::optional<bool> interleaved, std::optional<double> tail) {
  Assessment assessment;
  if (!base.processes.empty() && !head.processes.empty()) {
    assessment.conditions = conditions_of(all_processes(base), all_processes(head), interleaved);
  }
  std::vector<RowPair> pairs = pair_rows(rows_of(base), rows_of(head), experiment.policy);
  const WholePrograms programs(pairs);
  std::set<std::string> names;
  for (const RowPair& pair : pairs) {
    names.insert(pair.name);
  }
  const AcceptedRows accepted(experiment.acceptances, experiment.policy, names,
                              machine_class(machine_of(head.processes)), experiment.day);
  std::erase_if(pairs, [&](const RowPair& pair) {
    return pair.head.error == nullptr && experiment.left_out.contains(pair.name);
  });
  // Bonferroni's split, over both ends of every interval, holds however the rows are correlated.
  const MetricJudge metrics(experiment);
  double tests = 0;
  for (const RowPair& pair : pairs) {
    tests += is_paired(pair) ? 1 + metrics.tests_of(pair) : 0;
  }
  assessment.tail = tail.value_or(false_alarm_budget_of(experiment) / (2 * std::max(tests, 1.0)));
  RowConditions conditions(interleaved);
  assessment.rows.reserve(pairs.size());
  for (const RowPair& pair : pairs) {
    if (is_paired(pair)) {
      const Conditions& own = conditions.of(pair);
      const auto judge_beyond = [&](double size) {
        return judge_paired_row(pair, own, assessment.tail, experiment, size);
      };
      assessment.rows.push_back(judge_with_grants(judge_beyond, accepted.of(pair)));
      const RowOutcome of_time = assessment.rows.back().row.verdict;
      std::ranges::move(metrics.judge(pair, of_time, own, assessment.tail, accepted),
                        std::back_inserter(assessment.rows));
    } else {
      const auto judge_alone = [&](double /*size*/) {
        RowJudgement alone = judge_unpaired_row(pair, experiment.policy, interleaved == true);
        if (const auto unseen =
                std::ranges::find(experiment.notes, Why::base_unseen, &Reason::code);
            unseen != experiment.notes.end() && alone.row.verdict == RowOutcome::added &&
            part_of(alone.row.tags) <= Part::gpu) {
          alone.row.verdict = RowOutcome::inconclusive;
          alone.row.reason = *unseen;
        }
        return alone;
      };
      assessment.rows.push_back(judge_with_grants(judge_alone, accepted.of(pair)));
    }
  }
  programs.let_totals_decide(assessment.rows);
  return assessment;
}

}  // namespace gpugate::judge
