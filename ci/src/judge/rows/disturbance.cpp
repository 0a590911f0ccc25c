#include "judge/rows/disturbance.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <vector>

#include "judge/constants.hpp"
#include "judge/judge.hpp"
#include "judge/policy/rules.hpp"
#include "model/statistics.hpp"
#include "support/quantities.hpp"

namespace gpugate::judge {
namespace {

// A context that does nothing disturbs nothing. Company counts where the process is slower in most
// rows than those that had the card to themselves.
Disturbances disturbances_by_company(const Side& side) {
  Disturbances disturbances(side.processes.size());
  if (std::ranges::none_of(side.processes, had_company)) {
    return disturbances;
  }
  Side alone;
  std::ranges::remove_copy_if(side.processes, std::back_inserter(alone.processes), had_company);
  const auto usual = typical_seconds(alone);
  for (std::size_t index = 0; index < disturbances.size(); ++index) {
    std::vector<double> changes;
    for (const Row& row : side.processes[index].rows) {
      if (row.status == RowStatus::measured && usual.contains(row.name)) {
        changes.push_back(std::log(median_seconds(row) / usual.at(row.name)));
      }
    }
    if (had_company(side.processes[index]) && !changes.empty() &&
        median(changes) > control_tolerance) {
      disturbances[index] = other_process;
    }
  }
  return disturbances;
}

}  // namespace

bool had_company(const Process& process) {
  return std::ranges::any_of(process.rows, [](const Row& row) { return row.other_processes > 0; });
}

Disturbances process_disturbances(const Side& side) {
  Disturbances disturbances = disturbances_by_company(side);
  std::vector<double> controls;
  for (std::size_t index = 0; index < disturbances.size(); ++index) {
    if (const Process& process = side.processes[index];
        process.control_seconds && disturbances[index].empty()) {
      controls.push_back(*process.control_seconds);
    }
  }
  if (controls.size() < enough_quiet_processes) {
    return disturbances;
  }
  const double usual = median(controls);
  for (std::size_t index = 0; index < disturbances.size(); ++index) {
    const std::optional<double> control = side.processes[index].control_seconds;
    if (control && disturbances[index].empty() &&
        std::abs(std::log(*control / usual)) > control_tolerance) {
      disturbances[index] = control_moved;
    }
  }
  return disturbances;
}

std::optional<std::string> disturbance_of(const Side& side) {
  Disturbances causes = process_disturbances(side);
  std::erase(causes, "");
  if (causes.empty()) {
    return std::nullopt;
  }
  return fmt::format("{} of {} {} disturbed: {}", causes.size(),
                     count_text(side.processes.size(), "process", "processes"),
                     causes.size() == 1 ? "was" : "were",
                     list_text(std::set(causes.begin(), causes.end())));
}

Side without_replaced_processes(const Experiment& experiment) {
  Side run{.label = experiment.head.label, .evidence = experiment.head.evidence};
  for (int round = 0; round < std::ssize(experiment.rounds); ++round) {
    const Disturbances disturbances = process_disturbances(run);
    for (auto index = std::ssize(disturbances); index-- > 0;) {
      if (!disturbances[index].empty()) {
        run.processes.erase(run.processes.begin() + index);
      }
    }
    std::ranges::copy_if(experiment.head.processes, std::back_inserter(run.processes),
                         [&](const Process& process) { return process.round == round; });
  }
  return run;
}

NextStep until_quiet(const Experiment& experiment, const FitsBudget& /*fits_budget*/) {
  constexpr std::size_t most_replacements = 2;
  if (experiment.rounds.empty()) {
    return {Round{.processes = experiment.processes}};
  }
  const Disturbances disturbances = process_disturbances(without_replaced_processes(experiment));
  const auto quiet = std::ranges::count(disturbances, "");
  const auto lost = std::ssize(disturbances) - quiet;
  if (lost == 0 || lost > quiet || experiment.rounds.size() > most_replacements ||
      !experiment.failures.empty() ||
      !errors_in(without_known_failures(experiment.head, experiment.policy)).empty()) {
    return {};
  }
  return {Round{.kind = RoundKind::replacement, .processes = static_cast<int>(lost)}};
}

}  // namespace gpugate::judge
