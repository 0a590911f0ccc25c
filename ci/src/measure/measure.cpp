#include "measure/measure.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "measure/run/runner.hpp"
#include "measure/suite/selection.hpp"
#include "support/quantities.hpp"

namespace gpugate::measure {
namespace {

// What the programs said of the machine, or else what the host says.
void set_machine(Experiment& experiment, const Plan& plan, const Fingerprint& seen) {
  experiment.machine = seen;
  if (seen.gpu.empty()) {
    experiment.machine =
        plan.host.card ? plan.host.card->fingerprint : Fingerprint{.cpu = plan.host.cpu};
    experiment.machine.commit = plan.head.commit;
  }
  experiment.no_gpu_checked = !has_gpu(experiment.machine);
}

// Why nothing was chosen, where the user's filter or quick set is the cause.
std::optional<Reason> empty_choice(const Scope& scope, const Suite& head) {
  const auto count_under = [&](bool full) {
    Suite copy = head;
    Suite no_base;
    choose_rows(copy, no_base, {.full = full, .filter = scope.filter});
    return chosen_count(copy);
  };
  if (count_under(scope.full) > 0) {
    return std::nullopt;  // they are in other shards
  }
  if (scope.filter.empty()) {
    return plain(
        fmt::format("{}: its filter matches no benchmark", head.programs.front().program.origin));
  }
  return count_under(true) > 0
             ? plain(
                   fmt::format(R"(--filter "{}" matches no benchmark of the quick set; add --full)",
                               scope.filter))
             : no_match_for(scope.filter);
}

// Checked before time is spent: that the GPU is there if it is required, and that a row is chosen.
Reasons obstacles(const Plan& plan, const Runner& runner, const Fingerprint& machine) {
  // A filter may name a row that only the base has, to show that it is missing.
  const bool is_empty = chosen_count(runner.base()) + chosen_count(runner.head()) == 0;
  Reasons failures = is_empty ? runner.head().failures : Reasons{};
  if (plan.host.gpu_required && !has_gpu(machine)) {
    failures.push_back(plan.host.card ? why::gpu_not_used(plan.host.card->fingerprint.gpu)
                                      : why::gpu_not_found(plan.host.why_no_card));
  }
  if (is_empty && runner.head().failures.empty()) {
    if (const auto cause = empty_choice(plan.scope, runner.head())) {
      failures.push_back(*cause);
    }
  }
  return failures;
}

// The rows of a silent base would read `new`, and pass unjudged. The head's config may name a
// program that the base does not have yet.
void doubt_silent_base(Experiment& experiment, const Plan& plan, const Suite& base) {
  for (const SuiteProgram& one : base.programs) {
    if (experiment.reference_kind == ReferenceKind::commit && one.rows.empty() &&
        (plan.base.has_own_config || std::filesystem::exists(file_of(one.program)))) {
      experiment.doubts.push_back(plain(fmt::format(
          "the base's {} did not list its benchmarks, so they were not compared", one.label)));
    }
  }
}

// The programs list every row, so a pattern is known to be dead however few rows were run.
std::set<std::string> listed_names(const Runner& runner) {
  std::set<std::string> names;
  for (const Suite* suite : {&runner.head(), &runner.base()}) {
    for (const auto& program : suite->programs) {
      if (program.rows.empty() && suite == &runner.head()) {
        return {};  // its names are unknown
      }
      for (const auto& row : program.rows) {
        names.insert(row.name);
        names.insert(row.former_names.begin(), row.former_names.end());
      }
    }
  }
  return names;
}

void doubt_unreported_rows(Experiment& experiment, const Suite& head) {
  std::set<std::string> names;
  for (const auto& program : head.programs) {
    for (const auto& row : program.rows) {
      const auto removes = [&](const Pattern& one) { return matches(one.text, row.name); };
      if (row.was_reported == false && std::ranges::none_of(experiment.policy.removals, removes)) {
        names.insert(row.name);
      }
    }
  }
  if (!names.empty()) {
    experiment.doubts.push_back(
        plain(fmt::format("listed, but never reported: {}", list_text(names)),
              "if that is meant, list it under removals in the config"));
  }
}

// A copy to the host's ordinary memory waits too, and is how a framework fetches a result.
void note_unawaited_work(Experiment& experiment, const Suite& head) {
  std::vector<std::string> names;
  for (const auto& program : head.programs) {
    for (const auto& row : program.rows) {
      const auto found = experiment.head.evidence.traces.find(row.name);
      if (!row.times_a_call || found == experiment.head.evidence.traces.end()) {
        continue;
      }
      const Trace& trace = found->second;
      if (!trace.kernels.empty() && trace.waits.empty() &&
          std::ranges::count(trace.copies, "pageable", &Copies::destination) == 0) {
        names.push_back(row.name);
      }
    }
  }
  if (!names.empty()) {
    experiment.notes.push_back(
        plain(fmt::format("pytest-benchmark timed only the launches of {}, since nothing there "
                          "waits for the GPU, so a slower kernel cannot show",
                          list_text(names, 3)),
              "synchronise inside the timed function, or use the fixture gpugate"));
  }
}

void add_round(Experiment& experiment, const Plan& plan, Runner& runner, Round round) {
  if (round.kind == RoundKind::rebuild) {
    runner.add_rebuilt_base(plan.rebuild(experiment), plan.scope);
  }
  round.processes = runner.run(round, experiment);
  experiment.rounds.push_back(std::move(round));
  experiment.failures = runner.head().failures;
  experiment.base_failures = runner.base().failures;
  leave_out_others(experiment, runner.chosen());
}

}  // namespace

Experiment stopped_by(const Plan& plan, Reasons failures) {
  Experiment experiment{.reference = plan.known.reference,
                        .config_changes = plan.known.config_changes,
                        .shard = plan.scope.shard,
                        .failures = std::move(failures)};
  set_machine(experiment, plan, {});
  return experiment;
}

Experiment measure(const Plan& plan) {
  Runner runner(plan);
  if (plan.known.reference_kind == ReferenceKind::same_build) {
    runner.pair_with_itself();
  }
  const Fingerprint seen = runner.probe_machine();
  Experiment experiment = plan.known;
  set_machine(experiment, plan, seen);
  if (Reasons failures = obstacles(plan, runner, experiment.machine); !failures.empty()) {
    experiment = stopped_by(plan, std::move(failures));
    set_machine(experiment, plan, seen);
    return experiment;
  }
  if (plan.find_reference && !seen.gpu.empty()) {
    plan.find_reference(experiment);
  }
  if (experiment.reference_kind == ReferenceKind::same_build) {
    runner.pair_with_itself();
  }
  doubt_silent_base(experiment, plan, runner.base());
  experiment.head.label = plan.head.label;
  experiment.interleaved = !runner.base().programs.empty();
  experiment.shard = plan.scope.shard;
  experiment.listed = plan.checks_patterns ? listed_names(runner) : std::set<std::string>{};

  const FitsBudget fits_budget = std::bind_front(&Runner::fits_budget, &runner);
  experiment.processes = plan.sampling.processes;
  NextStep step;
  while ((step = plan.next_step(experiment, fits_budget)).round) {
    add_round(experiment, plan, runner, *step.round);
    const bool met_the_base =
        experiment.rounds.size() == 1 || step.round->kind == RoundKind::rebuild;
    if (const auto wrong = met_the_base ? runner.wrong_code() : std::nullopt) {
      experiment.failures.push_back(*wrong);
      break;
    }
  }
  doubt_unreported_rows(experiment, runner.head());
  if (const auto dropped = experiment.config_changes.empty()
                               ? std::set<std::string>{}
                               : rows_dropped_from(runner.base(), runner.head(), plan.scope);
      !dropped.empty()) {
    experiment.config_changes.insert(
        experiment.config_changes.begin(),
        plain(fmt::format("it leaves out {} that the base's config would measure: {}",
                          count_text(dropped.size(), "benchmark"), list_text(dropped, 20))));
  }
  experiment.out_of_time = step.out_of_time;
  if (plan.read_code) {
    add_evidence(experiment, plan, runner.base(), runner.head());
  }
  note_unawaited_work(experiment, runner.head());
  return experiment;
}

}  // namespace gpugate::measure
