#pragma once

#include <algorithm>
#include <functional>

#include "judge/rounds/rounds.hpp"
#include "judge/simulated_machine.hpp"

namespace gpugate::judge {

struct RoundResult {
  std::vector<Process> base;
  std::vector<Process> head;
};

// A gate on a simulated runner. A process takes 0.4 s to start and 15 ms a row.
struct SimulatedGate {
  Suite base_suite;
  Suite head_suite = base_suite;
  Policy policy;
  double budget_seconds = 50;
  double narrowed_shift = 0;  // of every row, in a process that holds only some
  std::function<void(RoundResult&, std::size_t round)> meddle;
  int first_processes = 10;  // under ten, the first round is cut short
  Runner runner;
  std::vector<Round> requests;
  double spent_seconds = 0;

  Verdict check(Side base = {}) {
    const bool stored = !base.processes.empty();
    const auto cost_of = [&](const Round& request) {
      const std::size_t rows = request.names.empty() ? head_suite.size() : request.names.size();
      return request.processes * (stored ? 1 : 2) * (0.4 + 0.015 * static_cast<double>(rows));
    };
    const auto run = [&](const Round& request) {
      RoundResult result;
      for (int index = 0; index < request.processes; ++index) {
        if (!stored) {
          result.base.push_back(runner.run(narrowed(base_suite, request.base_names)));
        }
        result.head.push_back(runner.run(narrowed(head_suite, request.names)));
      }
      if (meddle) {
        meddle(result, requests.size());
      }
      requests.push_back(request);
      spent_seconds += cost_of(request);
      return result;
    };
    const auto fits = [&](const Round& request) {
      return spent_seconds + cost_of(request) <= budget_seconds;
    };
    requests.clear();
    spent_seconds = 0;
    Experiment experiment{.base = std::move(base), .interleaved = !stored, .policy = policy};
    for (NextStep step{Round{.processes = first_processes}}; step.round;) {
      RoundResult result = run(*step.round);
      for (const auto& [fresh, side] :
           {std::pair(&result.base, &experiment.base), {&result.head, &experiment.head}}) {
        for (Process& process : *fresh) {
          process.round = static_cast<int>(experiment.rounds.size());
          side->processes.push_back(process);
        }
      }
      experiment.rounds.push_back(*step.round);
      step = until_decided(experiment, fits);
      experiment.out_of_time = step.out_of_time;
    }
    return judge(experiment);
  }

  [[nodiscard]] Suite narrowed(Suite suite, const std::vector<std::string>& names) const {
    if (names.empty()) {
      return suite;
    }
    std::erase_if(suite, [&](const auto& one) { return std::ranges::count(names, one.name) == 0; });
    return slowed(suite, narrowed_shift);
  }
};

}  // namespace gpugate::judge
