#include "measure/run/runner.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <future>
#include <ranges>
#include <set>
#include <string>
#include <utility>

#include "measure/run/forecast.hpp"
#include "measure/run/result_folder.hpp"
#include "measure/run/scheduler.hpp"
#include "measure/suite/suite_names.hpp"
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

RowTest one_of(const std::vector<std::string>& names) {
  if (names.empty()) {
    return {};
  }
  return [known = std::set(names.begin(), names.end())](const std::string& name) {
    return known.contains(name);
  };
}

// A baseline may hold a former name of a row, which its commit then runs under today's.
RowTest wanted_of_base(const Round& round) {
  std::vector<std::string> names = round.base_names;
  names.insert(names.end(), round.names.begin(), round.names.end());
  return one_of(names);
}

workspace::Loaded loaded_by(const Suite& suite) {
  workspace::Loaded all;
  for (const SuiteProgram& one : suite.programs) {
    all.files.insert(one.loaded.files.begin(), one.loaded.files.end());
    all.files.insert(std::filesystem::weakly_canonical(file_of(one.program)));  // it may be static
    all.modules.insert(one.loaded.modules.begin(), one.loaded.modules.end());
    all.copies.insert(one.loaded.copies.begin(), one.loaded.copies.end());
  }
  return all;
}

bool any_uses_card(const Suite& suite) {
  return std::ranges::any_of(suite.programs, &SuiteProgram::uses_card);
}

Seconds cost_of_a_pass(const Suite& suite, const RowTest& wanted) {
  Seconds cost{};
  for (const auto& program : suite.programs) {
    if (const auto rows = benchmarks_to_run(program, wanted).size(); rows > 0) {
      cost += program.start_up + program.row_time * rows;
    }
  }
  return cost;
}

std::string purpose_of(const Round& round) {
  switch (round.kind) {
    case RoundKind::completion:
      return round.names.empty()
                 ? "measuring on"
                 : fmt::format("measuring on for {} not yet precise",
                               count_text(round.names.size(), "row that is", "rows that are"));
    case RoundKind::rerun:
      return fmt::format("measuring {} again",
                         count_text(std::max<std::size_t>(round.names.size(), 1), "undecided row"));
    case RoundKind::confirmation:
      return "confirming " + count_text(round.suspects.size(), "slowdown");
    case RoundKind::replacement:
      return "replacing disturbed processes";
    case RoundKind::rebuild:
      return "measuring against the baseline's commit";
    case RoundKind::first:
      break;
  }
  return "measuring";
}

}  // namespace

Runner::Runner(const Plan& plan)
    : host_(plan.host),
      lock_(host_.card),
      sampling_(plan.sampling),
      renames_(plan.scope.renames),
      known_failures_(plan.known.policy.known_failures),
      base_{.folder = plan.base.folder, .checkout = plan.base.checkout},
      head_{.folder = plan.head.folder, .checkout = plan.head.checkout} {
  const bool together = sampling_.turns && runs_only_pytest(plan.base.programs);
  auto base = std::async(together ? std::launch::async : std::launch::deferred,
                         [&] { return list(plan.base, plan.scope); });
  head_.suite = list(plan.head, plan.scope);
  base_.suite = base.get();
  chosen_ = choose_rows(head_.suite, base_.suite, plan.scope);
  settings_ = {.scratch = scratch_.path(),
               .timeout = sampling_.timeout,
               .min_time = min_time_for(chosen_count(head_.suite), sampling_)};
}

Suite Runner::list(workspace::BuiltSide side, const Scope& scope) const {
  for (auto& program : side.programs) {
    program.env.insert(host_.env.begin(), host_.env.end());
    if (scope.full) {
      program.env["GPUGATE_FULL"] = "1";
    }
  }
  Suite suite = list_suite(side.label, side.commit, side.programs, sampling_.timeout);
  suite.known_failures = known_failures_;
  return suite;
}

bool Runner::takes_turns(std::size_t index) const {
  const auto can = [&](const Suite& suite) {
    return index < suite.programs.size() && suite.programs[index].takes_turns;
  };
  return sampling_.turns && can(base_.suite) && can(head_.suite);
}

Fingerprint Runner::probe_machine() {
  const auto indices = std::views::iota(std::size_t{0}, head_.suite.programs.size());
  if (chosen_count(head_.suite) > 0 &&
      !std::ranges::all_of(indices, [&](auto index) { return takes_turns(index); })) {
    announce(fmt::format("a first run of {}", count_text(chosen_count(head_.suite), "benchmark")));
    for (std::size_t index = 0; index < head_.suite.programs.size(); ++index) {
      run_program(head_, index, {});
    }
    settle(true);
    head_is_ahead_ = true;
    return machine_of(head_.fresh);
  }
  // A process with no partner would be wasted, and an empty shard must still name its machine: one
  // row of each program, which nobody sees.
  RunningSide spare{.suite = head_.suite};
  for (const std::size_t index : indices) {
    if (SuiteProgram& listed = head_.suite.programs[index]; listed.machine) {
      listed.uses_card = has_gpu(*listed.machine);
      spare.fresh.push_back({.fingerprint = *listed.machine});
      spare.fresh.back().fingerprint.commit = head_.suite.commit;
    } else if (auto& rows = spare.suite.programs[index].rows; !rows.empty()) {
      const auto chosen = std::ranges::find(rows, true, &SuiteRow::chosen);
      const SuiteRow* const first = chosen == rows.end() ? &rows.front() : &*chosen;
      std::ranges::for_each(rows, [&](SuiteRow& row) { row.chosen = &row == first; });
      run_program(spare, index, {});
      SuiteProgram& seen = spare.suite.programs[index];
      if (host_.card && !seen.is_harness && !seen.uses_card) {  // a later row may open the card
        seen.rows = head_.suite.programs[index].rows;
        seen.has_run = false;
        run_program(spare, index, {});
      }
      head_.suite.programs[index].uses_card = seen.uses_card;
      head_.suite.programs[index].loaded = seen.loaded;
    }
  }
  settle(true);
  return machine_of(spare.fresh);
}

void Runner::pair_with_itself() {
  base_.suite = head_.suite;
  base_.suite.failures.clear();
}

void Runner::add_rebuilt_base(const workspace::BuiltSide& base, const Scope& scope) {
  base_.suite = list(base, scope);
  base_.checkout = base.checkout;
  base_is_rebuilt_ = true;
  chosen_ = choose_rows(head_.suite, base_.suite, scope);
  started_ = Clock::now();
  first_round_.reset();
}

Side& Runner::base_in(Experiment& experiment) const {
  return base_is_rebuilt_ ? experiment.rebuilt : experiment.base;
}

void Runner::forecast_once(Seconds first_round) {
  if (!std::exchange(has_forecast_, true)) {
    announce_forecast(first_round, sampling_);
  }
}

int Runner::run_in_turns(const Round& round, Progress& progress, Reasons& notes) {
  // The first round leaves part of the budget for reruns. A row that it leaves undecided mostly
  // needs more pairs, not longer ones.
  const double share_of_time_left = first_round_ ? 0.3 : 0.6;
  const auto rows_in = [&](const SuiteProgram& program) {
    return static_cast<double>(benchmarks_to_run(program, one_of(round.names)).size());
  };
  double rows = 0;
  for (const SuiteProgram& program : head_.suite.programs) {
    rows += rows_in(program);
  }
  const Seconds time_a_row = share_of_time_left * time_left() / std::max(rows, 1.0);
  int pairs = round.processes;
  for (std::size_t index = 0; index < head_.suite.programs.size(); ++index) {
    if (!takes_turns(index)) {
      continue;
    }
    const double own_rows = rows_in(head_.suite.programs[index]);
    const TurnPlan plan{
        .sides = {{{&base_.suite, &base_.suite.programs[index], wanted_of_base(round)},
                   {&head_.suite, &head_.suite.programs[index], one_of(round.names)}}},
        .renames = renames_,
        .settings = settings_,
        .pairs = round.processes,
        .cut_after = round.cut_after,
        .pairs_at_once = pairs_that_fit(host_),
        .time = time_a_row * own_rows,
        .after_pair = [&](Seconds pair) {
          forecast_once(pair * round.processes * rows / std::max(own_rows, 1.0));
        }};
    TurnResults results = measure_in_turns(plan, progress, notes);
    pairs = std::min(pairs, results.pairs);
    for (TurnResult& one : results.processes) {
      pending_.push_back({one.side == 0 ? &base_ : &head_, plan.sides.at(one.side).program,
                          std::move(one.result), std::move(one.record)});
    }
    settle(true);
  }
  return pairs;
}

int Runner::run_in_alternation(const Round& round, Progress& progress) {
  const auto run_rest = [&](RunningSide& side, std::size_t index) {
    const RowTest wanted = &side == &base_ ? wanted_of_base(round) : one_of(round.names);
    run_program(
        side, index,
        takes_turns(index) ? where_alone_is(true, side.suite.programs[index], wanted) : wanted);
  };
  const auto programs = std::max(base_.suite.programs.size(), head_.suite.programs.size());
  const auto started = Clock::now();
  int pairs = round.processes;
  for (int pair = 0; pair < pairs; ++pair, ++pairs_) {
    const bool head_has_run = std::exchange(head_is_ahead_, false);
    for (std::size_t index = 0; index < programs; ++index) {
      for (RunningSide* side :
           {pairs_ % 2 == 0 ? &head_ : &base_, pairs_ % 2 == 0 ? &base_ : &head_}) {
        if (side == &base_ || !head_has_run) {
          run_rest(*side, index);
        }
      }
    }
    settle(false);
    progress.step();
    if (cost_of_a_pass(head_.suite, one_of(round.names)) == Seconds::zero()) {
      ++pairs_;
      break;  // every row has failed
    }
    if (pair + 1 == round.cut_after &&
        is_long((Clock::now() - started) * round.processes / round.cut_after, sampling_)) {
      pairs = round.cut_after;
    }
  }
  settle(true);
  return pairs;
}

int Runner::run(const Round& round, Experiment& experiment) {
  const bool paired = !base_.suite.programs.empty();
  int in_turns = 0;
  for (std::size_t index = 0; index < head_.suite.programs.size(); ++index) {
    in_turns += takes_turns(index) ? 1 : 0;
  }
  const bool alternates = std::cmp_less(in_turns, head_.suite.programs.size());
  if (head_is_ahead_) {
    forecast_once(cost_of_a_pass(head_.suite, {}) * round.processes * (paired ? 2 : 1));
  }
  Progress progress(fmt::format("{}: {}{}{}", purpose_of(round),
                                count_text(round.processes, "process", "processes"),
                                paired ? " a side" : "", in_turns > 0 ? ", in turns" : ""),
                    round.processes * (in_turns + (alternates ? 1 : 0)));
  // With one layout in every process, more of them would not average its luck out.
  settings_.keeps_addresses_random = std::ranges::any_of(
      head_.suite.programs, [](const SuiteProgram& one) { return one.loaded.restarted; });
  const int pairs_in_turns = run_in_turns(round, progress, experiment.notes);
  const int pairs = std::min(pairs_in_turns, run_in_alternation(round, progress));
  // The time that a cut has saved goes to the rows that need it.
  first_round_ = first_round_.value_or((Clock::now() - started_) * round.processes / pairs);
  has_forecast_ = true;
  for (const auto& [running, side] :
       {std::pair(&base_, &base_in(experiment)), {&head_, &experiment.head}}) {
    for (Process& process : std::exchange(running->fresh, {})) {
      process.round = static_cast<int>(experiment.rounds.size());
      side->processes.push_back(std::move(process));
    }
  }
  return pairs;
}

std::optional<Reason> Runner::wrong_code() const {
  const workspace::Loaded by_head = loaded_by(head_.suite);
  const auto shared =
      base_.suite.commit == head_.suite.commit
          ? std::nullopt
          : shared_code(base_.checkout, loaded_by(base_.suite), head_.checkout, by_head);
  return shared ? shared : stale_copy(base_.checkout, head_.checkout, by_head);
}

bool Runner::fits_budget(const Round& round) const {
  const Seconds pair = cost_of_a_pass(base_.suite, wanted_of_base(round)) +
                       cost_of_a_pass(head_.suite, one_of(round.names));
  return pair > Seconds::zero() && pair * round.processes <= time_left();
}

void Runner::run_program(RunningSide& side, std::size_t index, const RowTest& wanted) {
  if (index < side.suite.programs.size()) {
    auto& program = side.suite.programs[index];
    for (auto& result : launch(side.suite, program, wanted, settings_)) {
      pending_.push_back({&side, &program, std::move(result)});
    }
  }
}

// The harness watches the card by itself. For plain programs we ask between processes, when
// whatever is on the card is not ours, and seldom, because nvidia-smi is slow to start.
void Runner::settle(bool at_once) {
  constexpr std::chrono::seconds between_queries{3};
  int others = 0;
  if (host_.card && card_is_used() && std::ranges::any_of(pending_, [](const Pending& result) {
        return !result.program->is_harness;
      })) {
    if (!at_once && Clock::now() - last_query_ < between_queries) {
      return;
    }
    const int now = processes_on(*host_.card);
    others = std::max(now, std::exchange(others_at_last_query_, now));
    last_query_ = Clock::now();
  }
  for (const Pending& pending : std::exchange(pending_, {})) {
    // An earlier run's results stay until this one has some of its own.
    if (!pending.side->folder.empty() && !std::exchange(has_kept_, true)) {
      clear_results(base_.folder);
      clear_results(head_.folder);
    }
    pending.side->fresh.push_back(
        keep_result(pending.side->folder, ++files_, pending.program->numbered_label,
                    pending.result.annotated(annotation_for(pending, others))));
  }
}

// The user's word counts only for a program that could not be watched to its end.
bool Runner::card_is_used() const {
  const auto is_unseen = [](const SuiteProgram& one) {
    return one.loaded.files.empty() || one.failures > 0;
  };
  const auto& programs = head_.suite.programs;
  return any_uses_card(head_.suite) ||
         (host_.gpu_promised && std::ranges::any_of(programs, [&](const SuiteProgram& one) {
            return is_unseen(one) &&
                   (one.has_run || one.failures > 0 || chosen_count(head_.suite) == 0);
          }));
}

Annotation Runner::annotation_for(const Pending& result, int other_processes) const {
  Fingerprint print = host_.card && card_is_used() ? host_.card->fingerprint
                                                   : Fingerprint{.gpu = std::string(no_gpu)};
  print.cpu = host_.cpu;
  print.commit = result.side->suite.commit;
  print.compiler = result.program->build.compiler;
  print.build_type = result.program->build.build_type;
  print.optimized = result.program->build.optimized;
  return {print,
          host_.machine,
          other_processes,
          result.program->label,
          given_names(*result.program),
          result.turns};
}

Seconds Runner::time_left() const {
  const Seconds fallback = std::max(default_budget, 2 * first_round_.value_or(Seconds{}));
  return sampling_.budget.value_or(fallback) - (Clock::now() - started_);
}

}  // namespace gpugate::measure
