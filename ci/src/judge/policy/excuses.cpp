#include "judge/policy/excuses.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

namespace gpugate::judge {
namespace {

bool needs_excuse(const RowVerdict& row) {
  return (row.verdict == RowOutcome::slower || row.verdict == RowOutcome::inconclusive) &&
         row.change > row.threshold;
}

void apply_acceptances(RowJudgement& judgement, const JudgeBeyond& judge_beyond,
                       const Covers& covers) {
  const AcceptedSize size = size_of(covers);
  const RowJudgement beyond = judge_beyond(size.up_to);
  judgement.needs_commit = beyond.needs_commit;
  judgement.is_sharp = beyond.is_sharp;
  judgement.worth_rerun = beyond.worth_rerun;

  RowVerdict& row = judgement.row;
  row.accepted = size;
  row.detectable = (1 + beyond.row.detectable.value_or(0)) * (1 + size.up_to) - 1;
  const double shown =
      std::abs(change_of_value(size.up_to, row.metric ? row.metric->of.better : Better::lower));
  if (beyond.row.verdict == RowOutcome::same || beyond.row.verdict == RowOutcome::faster) {
    row.verdict = RowOutcome::waived;
    row.reason = because(Why::accepted, shown, reasons_of(covers));
  } else {
    row.verdict = beyond.row.verdict;
    row.reason = because(Why::beyond_accepted, beyond.row.reason, shown, reasons_of(covers));
  }
}

}  // namespace

RowJudgement judge_with_excuses(const JudgeBeyond& judge_beyond, const Covers& covers,
                                const Experiment& experiment, FormerNames former) {
  RowJudgement judgement = judge_beyond(0);
  if (!covers.empty() && needs_excuse(judgement.row)) {
    apply_acceptances(judgement, judge_beyond, covers);
  }
  apply_waivers(judgement.row, experiment.policy, experiment.day, former);
  judgement.worth_rerun &= judgement.row.reason.code != Why::waived;
  return judgement;
}

Reasons notes_on_excuses(const Verdict& verdict, const std::vector<Acceptance>& acceptances) {
  const Reason::Value old_waiver = Reasons{because(Why::waived_as_in_base)};
  std::set<std::string> used;
  std::vector<std::string> waived_again;
  for (const RowVerdict& row : verdict.benchmarks) {
    if (row.accepted) {
      used.insert(row.accepted->ids.begin(), row.accepted->ids.end());
    }
    if (row.reason.code == Why::waived && row.reason.values.back() == old_waiver) {
      waived_again.push_back(row.name);
    }
  }
  Reasons notes;
  for (const Acceptance& acceptance : acceptances) {
    if (used.contains(acceptance.id)) {
      notes.push_back(because(Why::acceptance_used, acceptance.file, acceptance.reason));
    }
  }
  if (!waived_again.empty()) {
    notes.push_back(because(Why::waived_as_in_base, waived_again));
  }
  return notes;
}

bool says_how_to_accept(const Reason& note) {
  return note.code == Why::how_to_accept || note.code == Why::how_to_accept_from_ci ||
         note.code == Why::how_to_accept_results;
}

void say_how_to_accept(Verdict& verdict, const Reason& advice) {
  if (verdict.verdict == Outcome::regression && !advice.empty()) {
    verdict.notes.insert(verdict.notes.begin(), advice);
  }
}

}  // namespace gpugate::judge
