#include "runner/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "model/wording.hpp"
#include "runner/evidence_pass.hpp"
#include "runner/result_folder.hpp"
#include "runner/result_text.hpp"
#include "storage/side_machine.hpp"
#include "system/progress.hpp"

namespace gpugate {
namespace {

// Google Benchmark's own half second a row would spend the budget on two rows. More processes
// tell more than longer ones, so the first round is aimed at half of it.
Seconds min_time_for(std::size_t rows, const Effort& effort) {
  constexpr double spans_in_a_row = 5;  // finding the iteration count, then three repetitions
  constexpr Seconds shortest{0.002};
  constexpr Seconds longest{0.02};
  const double spans = 2.0 * effort.processes * spans_in_a_row * std::max<double>(rows, 1);
  return std::clamp(effort.budget.value_or(default_budget) / 2 / spans, shortest, longest);
}

RowTest one_of(const std::vector<std::string>& names) {
  if (names.empty()) {
    return {};
  }
  return [known = std::set(names.begin(), names.end())](const std::string& name) {
    return known.contains(name);
  };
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

}  // namespace

Session::Session(Host host, const SidePlan& base, const SidePlan& head, const Scope& scope,
                 Effort effort)
    : host_(std::move(host)),
      turn_(host_.card),
      effort_(effort),

      base_{.folder = base.folder},
      head_{.folder = head.folder} {
  const auto list = [&](SidePlan plan) {
    for (auto& program : plan.programs) {
      program.env.insert(host_.env.begin(), host_.env.end());
      if (scope.full) {
        program.env["GPUGATE_FULL"] = "1";
      }
    }
    clear_results(plan.folder);
    return list_suite(plan.label, plan.commit, plan.programs, effort.timeout);
  };
  head_.suite = list(head);
  base_.suite = list(base);
  selected_ = choose_rows(head_.suite, base_.suite, scope);
  settings_ = {.scratch = scratch_.path(),
               .timeout = effort.timeout,
               .min_time = min_time_for(chosen_count(head_.suite), effort),
               .has_card = host_.card.has_value()};
}

Fingerprint Session::probe_machine() {
  if (chosen_count(head_.suite) > 0) {
    announce(fmt::format("a first run of {}", count_text(chosen_count(head_.suite), "benchmark")));
    for (std::size_t index = 0; index < head_.suite.programs.size(); ++index) {
      run_program(head_, index, {});
    }
    settle(true);
    head_is_ahead_ = true;
    return machine_of(head_.fresh);
  }
  // An empty shard must still name its machine: one row of each program, which nobody sees.
  Party spare{.suite = head_.suite};
  for (std::size_t index = 0; index < spare.suite.programs.size(); ++index) {
    if (auto& rows = spare.suite.programs[index].rows; !rows.empty()) {
      rows.front().chosen = true;
      run_program(spare, index, {});
      head_.suite.programs[index].uses_card = spare.suite.programs[index].uses_card;
    }
  }
  settle(true);
  return machine_of(spare.fresh);
}

void Session::pair_with_itself() {
  base_.suite = head_.suite;
  base_.suite.failures.clear();
}

RoundResult Session::measure(const RoundRequest& request) {
  const RowTest wanted = one_of(request.names);
  const RowTest wanted_of_base = one_of(request.base_names);
  const bool paired = !base_.suite.programs.empty();
  Progress progress(
      fmt::format("{}: {}{}", request.purpose.empty() ? "measuring" : request.purpose,
                  count_text(request.processes, "process", "processes"), paired ? " a side" : ""),
      request.processes);
  const auto programs = std::max(base_.suite.programs.size(), head_.suite.programs.size());
  for (int pair = 0; pair < request.processes; ++pair, ++pairs_) {
    const bool head_has_run = std::exchange(head_is_ahead_, false);
    for (std::size_t index = 0; index < programs; ++index) {
      for (Party* party : {pairs_ % 2 == 0 ? &head_ : &base_, pairs_ % 2 == 0 ? &base_ : &head_}) {
        if (party == &base_ || !head_has_run) {
          run_program(*party, index, party == &base_ ? wanted_of_base : wanted);
        }
      }
    }
    settle(false);
    progress.step();
    if (cost_of_a_pass(head_.suite, wanted) == Seconds::zero()) {
      break;  // every row has failed
    }
  }
  settle(true);
  first_round_ = first_round_.value_or(Clock::now() - started_);
  return {std::exchange(base_.fresh, {}), std::exchange(head_.fresh, {})};
}

bool Session::fits_budget(const RoundRequest& request) const {
  const RowTest wanted = one_of(request.names);
  const RowTest wanted_of_base = one_of(request.base_names);
  const Seconds pair =
      cost_of_a_pass(base_.suite, wanted_of_base) + cost_of_a_pass(head_.suite, wanted);
  return pair > Seconds::zero() && pair * request.processes <= time_left();
}

void Session::add_evidence(Side& base, Side& head) {
  if (any_uses_card(head_.suite)) {
    announce("recording what each benchmark does");
  }
  for (const auto& [party, side] : {std::pair(&base_, &base), std::pair(&head_, &head)}) {
    if (any_uses_card(party->suite) && chosen_count(party->suite) > 0) {
      side->evidence = gather_evidence(party->suite, settings_);
      keep_evidence(party->folder, side->evidence);
    }
  }
}

void Session::run_program(Party& party, std::size_t index, const RowTest& wanted) {
  if (index < party.suite.programs.size()) {
    auto& program = party.suite.programs[index];
    for (auto& text : launch(party.suite, program, wanted, settings_)) {
      pending_.push_back({&party, &program, std::move(text)});
    }
  }
}

// The harness watches the card by itself. For plain programs we look between processes, when
// whatever is on the card is not ours, and seldom, because nvidia-smi is slow to start.
void Session::settle(bool at_once) {
  constexpr std::chrono::seconds between_looks{3};
  int others = 0;
  if (host_.card && card_is_used() && std::ranges::any_of(pending_, [](const Pending& result) {
        return !result.program->is_harness;
      })) {
    if (!at_once && Clock::now() - last_look_ < between_looks) {
      return;
    }
    const int now = processes_on(*host_.card);
    others = std::max(now, std::exchange(others_at_last_look_, now));
    last_look_ = Clock::now();
  }
  for (const auto& result : std::exchange(pending_, {})) {
    const auto text = annotated_result(result.text, *result.program,
                                       {fingerprint_for(result), host_.machine, others});
    result.party->fresh.push_back(
        keep_result(result.party->folder, ++files_, result.program->label, text));
  }
}

bool Session::card_is_used() const { return host_.gpu_promised || any_uses_card(head_.suite); }

Fingerprint Session::fingerprint_for(const Pending& result) const {
  Fingerprint print = host_.card && card_is_used() ? host_.card->fingerprint
                                                   : Fingerprint{.gpu = std::string(no_gpu)};
  print.cpu = host_.cpu;
  print.commit = result.party->suite.commit;
  print.compiler = result.program->build.compiler;
  print.build_type = result.program->build.build_type;
  print.optimized = result.program->build.optimized;
  return print;
}

Seconds Session::time_left() const {
  const Seconds fallback = std::max(default_budget, 2 * first_round_.value_or(Seconds{}));
  return effort_.budget.value_or(fallback) - (Clock::now() - started_);
}

}  // namespace gpugate
