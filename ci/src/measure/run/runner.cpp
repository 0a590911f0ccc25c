#include "measure/run/runner.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "measure/run/result_folder.hpp"
#include "measure/suite/suite_names.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"

namespace gpugate::measure {
namespace {

// Google Benchmark's own half second a row would spend the budget on two rows. More processes
// tell more than longer ones, so the first round is aimed at half of it.
Seconds min_time_for(std::size_t rows, const Sampling& sampling) {
  constexpr double spans_in_a_row = 5;  // finding the iteration count, then three repetitions
  constexpr Seconds shortest{0.002};
  constexpr Seconds longest{0.02};
  const double spans = 2.0 * sampling.processes * spans_in_a_row * std::max<double>(rows, 1);
  return std::clamp(sampling.budget.value_or(default_budget) / 2 / spans, shortest, longest);
}

RowTest one_of(const Suite& suite, const std::vector<std::string>& names) {
  std::set<std::string> listed;
  for (const std::string& name : names) {
    listed.insert(listed_name(suite, name));
  }
  return [listed](const std::string& name) { return listed.empty() || listed.contains(name); };
}

workspace::Files files_used_by(const Suite& suite) {
  workspace::Files all;
  for (const SuiteProgram& one : suite.programs) {
    all.insert(one.loaded.files.begin(), one.loaded.files.end());
    all.insert(std::filesystem::weakly_canonical(file_of(one.program)));
  }
  return all;
}

std::size_t rows_in(const SuiteProgram& program, const RowTest& wanted) {
  return benchmarks_to_run(program, [&](const SuiteRow& row) { return wanted(row.name); }).size();
}

Seconds cost_of_a_pass(const Suite& suite, const RowTest& wanted) {
  Seconds cost{};
  for (const auto& program : suite.programs) {
    if (const auto rows = rows_in(program, wanted); rows > 0) {
      cost += program.start_up + program.row_time * rows;
    }
  }
  return cost;
}

std::string purpose_of(const Round& round) {
  switch (round.kind) {
    case RoundKind::completion:
      return round.names.empty() ? "measuring on"
                                 : fmt::format("measuring on for {} not yet precise",
                                               count_text(round.names.size(), "benchmark that is",
                                                          "benchmarks that are"));
    case RoundKind::rerun:
      return fmt::format(
          "measuring {} again",
          count_text(std::max<std::size_t>(round.names.size(), 1), "undecided benchmark"));
    case RoundKind::confirmation:
      return "confirming " + count_text(round.suspects.size(), "slowdown");
    case RoundKind::replacement:
      return "replacing disturbed processes";
    case RoundKind::first:
      break;
  }
  return "measuring";
}

// A first round that takes longer is worth cutting short, and worth a word to the user.
Seconds long_round(const Sampling& sampling) {
  return sampling.budget.value_or(default_budget) / 4;
}

void announce_forecast(Seconds first_round, const Sampling& sampling) {
  using std::chrono::minutes;
  if (first_round > long_round(sampling)) {
    announce(fmt::format(
        "the first round will take up to about {}{}",
        first_round < minutes(2) ? fmt::format("{:.0f} s", std::max(first_round.count(), 1.0))
                                 : fmt::format("{:.0f} min", first_round / minutes(1)),
        !sampling.budget && 2 * first_round > default_budget ? ", and reruns at most as long again"
                                                             : ""));
  }
  if (first_round > sampling.budget.value_or(default_budget)) {
    announce(fmt::format(
        "the budget limits only reruns; to shorten the first round, choose some with \"quick\" in "
        "the config or with --filter, or split them over GPUs with --shard{}",
        sampling.processes > 5 ? ". --processes 5 is quicker too, but less precise" : ""));
  }
}

}  // namespace

Runner::Runner(const Plan& plan, const Reference& reference, Suite base, Suite head)
    : plan_(plan), reference_(reference), base_(std::move(base)), head_(std::move(head)) {
  Scope scope = plan.scope;
  scope.rows = reference.rows;
  chosen_ = choose_rows(head_, base_, scope);
}

Schedule Runner::schedule_of(const Round& round, std::size_t program) {
  const auto side = [&](Suite& suite, const std::vector<std::string>& names) {
    return ScheduledSide{&suite,
                         program < suite.programs.size() ? &suite.programs[program] : nullptr,
                         one_of(suite, names)};
  };
  // With one layout in every process, more of them would not average its luck out.
  const bool restarts = std::ranges::any_of(
      head_.programs, [](const SuiteProgram& one) { return one.loaded.restarted; });
  const Seconds min_time = min_time_for(chosen_count(head_), plan_.sampling);
  const double stretch = program < head_.programs.size() ? head_.programs[program].stretch : 1;
  constexpr Seconds shortest_stated{1e-4};
  return {.sides = {side(base_, round.base_names), side(head_, round.names)},
          .renames = plan_.scope.renames,
          .settings = {.scratch = scratch_.path(),
                       .timeout = plan_.sampling.timeout,
                       .min_time = std::max(min_time / stretch, shortest_stated),
                       .keeps_addresses_random = restarts},
          .pairs = round.processes,
          .cut_after = round.cut_after};
}

Fingerprint Runner::probe_machine() {
  std::vector<Process> seen;
  for (std::size_t index = 0; index < head_.programs.size(); ++index) {
    SuiteProgram& listed = head_.programs[index];
    Suite spare{.label = head_.label, .commit = head_.commit};
    const auto try_rows = [&](SuiteProgram tried) {
      Schedule schedule = schedule_of({.processes = 1}, index);
      std::filesystem::create_directory(schedule.settings.scratch /= "probe");
      schedule.sides = {ScheduledSide{}, {&spare, &tried}};
      schedule.keep = [&](std::vector<ProcessResult> results) {
        std::swap(listed, tried);  // what it has shown counts for the fingerprint
        for (ProcessResult& one : results) {
          seen.push_back(annotated({&listed, std::move(one)}, 0).process);
        }
        std::swap(listed, tried);
      };
      Reasons unused;
      run_pairs(schedule, unused);
      listed.uses_card = tried.uses_card;
      listed.loaded = tried.loaded;
      listed.has_run = tried.is_whole && tried.has_run;
      // Google Benchmark runs until a row's own clock says so, however long its set-up takes.
      const auto row = std::ranges::find(tried.rows, true, &SuiteRow::chosen);
      if (!tried.is_harness && row != tried.rows.end() && row->name.ends_with("/manual_time")) {
        constexpr double spans_allowed = 20;  // four times what a row on the wall clock takes
        const Seconds row_time = tried.row_time - Seconds(tried.uses_card ? 1 : 0);  // CUDA starts
        listed.stretch *= std::max(row_time / schedule.settings.min_time / spans_allowed, 1.0);
      }
      return tried.is_harness || tried.uses_card;
    };
    if (listed.machine) {
      listed.uses_card = has_gpu(*listed.machine);
      seen.push_back({.fingerprint = *listed.machine});
    } else if (listed.is_whole && benchmarks_to_run(listed).empty() && chosen_count(head_) > 0) {
      continue;
    } else if (!listed.rows.empty()) {
      // An empty shard must name its machine too.
      SuiteProgram one_row = listed;
      const auto chosen = std::ranges::find(one_row.rows, true, &SuiteRow::chosen);
      const SuiteRow* const first = chosen == one_row.rows.end() ? &one_row.rows.front() : &*chosen;
      std::ranges::for_each(one_row.rows, [&](SuiteRow& row) { row.chosen = &row == first; });
      if (!try_rows(one_row) && plan_.host.card && listed.rows.size() > 1) {
        try_rows(listed);  // a later row may open the card
      }
    }
  }
  return machine_of(seen);
}

// A program's first run fills caches and compiles, and the loader is watched in it. The head has
// had its own, in the survey.
void Runner::warm_up_base() {
  for (SuiteProgram& program : base_.programs) {
    if (auto benchmarks = benchmarks_to_run(program); program.is_whole && !benchmarks.empty()) {
      const auto [request, command] =
          next_invocation(base_, program, benchmarks, schedule_of({}, 0).settings);
      Suite spare{.label = base_.label};
      if (SuiteProgram tried = program;
          take_result(spare, tried, request, run_command(command)).is_sound) {
        program = std::move(tried);
      }
    }
  }
}

int Runner::run(Round& round, Experiment& experiment) {
  if (!first_round_) {
    warm_up_base();
  }
  const std::size_t programs = std::max(base_.programs.size(), head_.programs.size());
  const RowTest wanted = one_of(head_, round.names);
  double rows = 0;
  int busy = 0;
  bool in_turns = false;
  for (std::size_t index = 0; index < head_.programs.size(); ++index) {
    const std::size_t own = rows_in(head_.programs[index], wanted);
    rows += static_cast<double>(own);
    busy += own > 0 ? 1 : 0;
    in_turns |= takes_turns(schedule_of(round, index));
  }
  const bool takes_all = std::ranges::all_of(head_.programs, [&](const SuiteProgram& one) {
    return one.is_whole && rows_in(one, wanted) == benchmarks_to_run(one).size();
  });
  Progress progress(
      fmt::format("{}: {}{}{}", purpose_of(round),
                  count_text(round.processes, "process", "processes"),
                  base_.programs.empty() ? "" : " a side", in_turns ? ", in turns" : ""),
      round.processes * busy);
  // The first round leaves part of the budget for reruns. A row that it leaves undecided mostly
  // needs more pairs, not longer ones.
  const Seconds sampling_time = (first_round_ ? 0.3 : 0.6) * time_left();
  bool forecasts = !first_round_;
  int pairs = round.processes;
  for (std::size_t index = 0; index < programs; ++index) {
    Schedule schedule = schedule_of(round, index);
    schedule.earlier_pairs = earlier_pairs_;
    const SuiteProgram* const head = schedule.sides[1].program;
    const double share =
        head == nullptr ? 0 : static_cast<double>(rows_in(*head, wanted)) / std::max(rows, 1.0);
    schedule.after_pair = [&](Seconds pair, Seconds starting) {
      progress.leave_out(std::chrono::duration_cast<Clock::duration>(starting));
      progress.step();
      if (share > 0 && std::exchange(forecasts, false)) {
        announce_forecast(pair * round.processes / share, plan_.sampling);
      }
    };
    schedule.keep = [&](std::vector<ProcessResult> results) {
      for (ProcessResult& one : results) {
        pending_.push_back({schedule.sides.at(one.side).program, std::move(one)});
      }
      keep_pending(experiment, false);
    };
    // What could not run turn by turn runs in whole processes, whose length is their own.
    for (const bool in_turns : {true, false}) {
      schedule.settings.in_turns = in_turns;
      schedule.pairs_at_once = in_turns ? pairs_that_fit(plan_.host) : 1;
      schedule.time =
          share * (in_turns ? sampling_time
                            : long_round(plan_.sampling) * round.cut_after / round.processes);
      pairs = std::min(pairs, run_pairs(schedule, experiment.notes));
    }
  }
  keep_pending(experiment, true);
  for (const SuiteProgram& one : head_.programs) {
    if (one.is_whole && one.has_run && !one.uses_card && card_is_used()) {
      add_once(
          experiment.notes,
          plain(fmt::format("no GPU work of {} was recorded, so only its elapsed time is judged",
                            file_of(one.program).filename().string())));
    }
  }
  earlier_pairs_ += pairs;
  if (takes_all) {
    round.names = round.base_names = {};
  }
  // The time that a cut has saved goes to the rows that need it.
  first_round_ = first_round_.value_or((Clock::now() - started_) * round.processes / pairs);
  return pairs;
}

std::optional<Reason> Runner::wrong_code(Reasons& notes) const {
  const workspace::Checkout& base = reference_.base.checkout;
  const workspace::Files by_head = files_used_by(head_);
  if (base.top.empty() || plan_.head.checkout.top.empty() || base_.commit == head_.commit) {
    return stale_copy(plan_.head.checkout, by_head);
  }
  for (const SuiteProgram& one : base_.programs) {
    if (one.has_run && !one.loaded.was_watched) {
      add_once(notes,
               plain("this machine does not let the gate see which files a program opens, so only "
                     "programs and libraries were checked for being each side's own"));
    }
  }
  return shared_file(base, files_used_by(base_), plan_.head.checkout, by_head);
}

bool Runner::fits_budget(const Round& round) const {
  const Seconds pair = cost_of_a_pass(base_, one_of(base_, round.base_names)) +
                       cost_of_a_pass(head_, one_of(head_, round.names));
  return pair > Seconds::zero() && pair * round.processes <= time_left();
}

// The harness watches the card by itself. For plain programs we ask between processes, when
// whatever is on the card is not ours, and seldom, because nvidia-smi is slow to start.
void Runner::keep_pending(Experiment& experiment, bool at_once) {
  constexpr std::chrono::seconds between_queries{3};
  int others = 0;
  if (plan_.host.card && card_is_used() &&
      std::ranges::any_of(pending_, [](const Pending& one) { return !one.program->is_harness; })) {
    if (!at_once && Clock::now() - last_query_ < between_queries) {
      return;
    }
    const int now = processes_on(*plan_.host.card);
    others = std::max(now, std::exchange(others_at_last_query_, now));
    last_query_ = Clock::now();
  }
  for (const Pending& pending : std::exchange(pending_, {})) {
    if (files_ == 0) {  // an earlier run's results stay until this one has some of its own
      clear_results(reference_.base_folder);
      clear_results(reference_.head_folder);
    }
    const bool is_base = pending.process.side == 0;
    Process process =
        keep_result(is_base ? reference_.base_folder : reference_.head_folder, ++files_,
                    pending.program->numbered_label, annotated(pending, others));
    process.round = static_cast<int>(experiment.rounds.size());
    (is_base ? experiment.base : experiment.head).processes.push_back(std::move(process));
  }
}

// The user's word counts only for a program that could not be watched to its end.
bool Runner::card_is_used() const {
  return std::ranges::any_of(head_.programs, [&](const SuiteProgram& one) {
    const bool is_unseen =
        one.failures > 0 || (one.has_run && !one.is_whole && !one.loaded.is_dynamic);
    return one.uses_card || (plan_.host.gpu_promised && is_unseen);
  });
}

ResultFile Runner::annotated(const Pending& pending, int other_processes) const {
  const auto& [program, process] = pending;
  const Host& host = plan_.host;
  Fingerprint print = host.card && card_is_used() ? host.card->fingerprint
                                                  : Fingerprint{.gpu = std::string(no_gpu)};
  print.cpu = host.cpu;
  print.commit = (process.side == 0 ? base_ : head_).commit;
  print.compiler = program->build.compiler;
  print.build_type = program->build.build_type;
  print.optimized = program->build.optimized;
  return process.result.annotated({print, host.machine, other_processes, program->label,
                                   given_names(*program), process.record, program->is_whole});
}

Seconds Runner::time_left() const {
  const Seconds fallback = std::max(default_budget, 2 * first_round_.value_or(Seconds{}));
  return plan_.sampling.budget.value_or(fallback) - (Clock::now() - started_);
}

}  // namespace gpugate::measure
