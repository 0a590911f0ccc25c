#include "verdict/judge.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "model/machine_class.hpp"
#include "verdict/assessment.hpp"
#include "verdict/remarks.hpp"
#include "verdict/rules.hpp"

namespace gpugate {
namespace {

Processes processes_of(const Side& side) {
  Processes processes;
  for (const Process& process : side.processes) {
    processes.push_back(&process);
  }
  return processes;
}

Processes processes_of(const SideRow& row) {
  Processes processes;
  for (const Observation& observation : row.observations) {
    processes.push_back(observation.process);
  }
  return processes;
}

// A suite of several programs, or a baseline updated in part, gives its rows different processes,
// so each row has a setting of its own. Most share it.
class RowSettings {
 public:
  explicit RowSettings(std::optional<bool> interleaved) : interleaved_(interleaved) {}

  const Setting& of(const RowPair& pair) {
    const auto [entry, is_new] =
        known_.try_emplace({processes_of(pair.base), processes_of(pair.head)});
    if (is_new) {
      entry->second = setting_of(entry->first.first, entry->first.second, interleaved_);
    }
    return entry->second;
  }

 private:
  std::optional<bool> interleaved_;
  std::map<std::pair<Processes, Processes>, Setting> known_;
};

bool is_paired(const RowPair& pair) {
  return pair.base.measured() && pair.head.measured() && pair.head.error == nullptr;
}

// Where a suite mixes programs, the one that saw the GPU knows the machine best.
Fingerprint fingerprint_of_side(const Side& side) {
  const auto with_gpu = std::find_if(side.processes.begin(), side.processes.end(),
                                     [](const Process& one) { return has_gpu(one.fingerprint); });
  if (with_gpu != side.processes.end()) {
    return with_gpu->fingerprint;
  }
  return side.processes.empty() ? Fingerprint{} : side.processes.front().fingerprint;
}

Verdict describe_sides(const Side& base, const Side& head, const std::optional<Setting>& setting) {
  Verdict verdict{.reference = "nothing", .interleaved = setting && setting->interleaved};
  if (!base.processes.empty()) {
    verdict.reference = (base.is_baseline ? "baseline " : "results ") + base.label;
    verdict.reference_kind = base.is_baseline ? ReferenceKind::baseline : ReferenceKind::results;
  }
  Machine machine{.base = fingerprint_of_side(base), .head = fingerprint_of_side(head)};
  machine.name = machine_class(machine.head);
  if (setting && setting->control_shift) {
    machine.control_change = std::expm1(*setting->control_shift);
  }
  verdict.machines.push_back(std::move(machine));
  return verdict;
}

std::vector<std::string_view> names_on_either_side(const std::vector<RowPair>& pairs) {
  std::vector<std::string_view> names;
  for (const RowPair& pair : pairs) {
    names.emplace_back(pair.name);
    if (!pair.base.absent() && pair.base.name != pair.name) {
      names.emplace_back(pair.base.name);
    }
  }
  return names;
}

}  // namespace

Assessment assess(const Side& base, const Side& head, const JudgeOptions& options,
                  const Look& look) {
  const std::optional<bool> interleaved = base.is_baseline ? false : options.interleaved;
  std::optional<Setting> whole;
  if (!base.processes.empty() && !head.processes.empty()) {
    whole = setting_of(processes_of(base), processes_of(head), interleaved);
  }
  Assessment assessment{.verdict = describe_sides(base, head, whole)};
  const double budget = options.policy.false_alarm_budget / std::max(options.shard_count, 1);
  assessment.verdict.false_alarm_budget = budget;

  std::vector<RowPair> pairs =
      pair_rows(rows_of(base, look.base_rounds), rows_of(head, look.head_rounds), options.policy);
  if (!options.filtered && options.shard_count <= 1) {
    assessment.verdict.notes = unmatched_patterns(options.policy, names_on_either_side(pairs));
  }
  if (options.selected) {
    std::erase_if(pairs, [&](const RowPair& pair) {
      return pair.head.error == nullptr && !options.selected(pair.name);
    });
  }

  // Bonferroni's split, over both ends of every interval, holds however the rows are correlated.
  const auto paired = std::max<std::ptrdiff_t>(std::ranges::count_if(pairs, is_paired), 1);
  const double tail =
      look.tail.value_or(budget * look.budget_share / (2 * static_cast<double>(paired)));
  RowSettings settings(interleaved);
  assessment.rows.reserve(pairs.size());
  for (const RowPair& pair : pairs) {
    assessment.rows.push_back(
        is_paired(pair) ? judge_paired_row(pair, settings.of(pair), base.is_baseline, tail, options)
                        : judge_unpaired_row(pair, options.policy));
  }
  add_remarks(assessment, base, head, whole, options);
  return assessment;
}

Verdict verdict_of(Assessment assessment) {
  Verdict verdict = std::move(assessment.verdict);
  verdict.benchmarks.reserve(assessment.rows.size());
  for (RowJudgement& judgement : assessment.rows) {
    verdict.benchmarks.push_back(std::move(judgement.row));
  }
  conclude(verdict);
  return verdict;
}

Verdict judge(const Side& base, const Side& head, const JudgeOptions& options) {
  return verdict_of(assess(base, head, options));
}

}  // namespace gpugate
