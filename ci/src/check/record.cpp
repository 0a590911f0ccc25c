#include "check/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <set>
#include <utility>

#include "baseline/baseline.hpp"
#include "check/comparison.hpp"
#include "check/run.hpp"
#include "check/steps.hpp"
#include "evidence/evidence_file.hpp"
#include "model/error.hpp"
#include "model/wording.hpp"
#include "readers/readers.hpp"
#include "runner/selection.hpp"
#include "storage/side_machine.hpp"
#include "system/progress.hpp"
#include "verdict/disturbance.hpp"
#include "verdict/rules.hpp"

namespace gpugate {
namespace {

Side read_runs(const std::vector<std::string>& paths) {
  Side all{.label = paths.front()};
  for (const auto& path : paths) {
    Side run = read_side(path);
    std::ranges::move(run.processes, std::back_inserter(all.processes));
    merge_evidence(all.evidence, run.evidence);
  }
  return all;
}

std::set<std::string> names_in(const Side& side) {
  std::set<std::string> names;
  for (const auto& process : side.processes) {
    for (const auto& row : process.rows) {
      names.insert(row.name);
    }
  }
  return names;
}

// Result files do not say whether a filter or a shard narrowed their run. Rows that such a run
// dropped from the baseline would read `new` from then on, and never be judged.
void require_whole_run(const std::filesystem::path& folder, const Side& run, const Policy& policy) {
  const auto file = find_baseline(folder, machine_of(run.processes)).file;
  if (!file || !baseline_refusals(run).empty()) {
    return;
  }
  const auto stored = names_in(read_baseline(*file));
  const auto held = names_in(run);
  std::vector<std::string> lacking;
  std::ranges::copy_if(stored, std::back_inserter(lacking), [&](const std::string& name) {
    return !held.contains(name) && removal_for(name, policy) == nullptr;
  });
  if (!lacking.empty() && std::ranges::includes(stored, held)) {
    throw InputError(fmt::format(
        "{}: holds only part of {}, and lacks {}; add \"--filter .\" to update the rows that it "
        "holds, or list the others under removals in the config",
        printable(run.label), shown_path(*file), printable(list_text(lacking, 3))));
  }
}

// A moment's disturbance should not cost the whole run. One that lasts is left for the refusal.
void replace_disturbed(Session& session, Side& run) {
  constexpr int most_attempts = 2;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const auto disturbances = process_disturbances(run);
    const auto quiet = std::ranges::count(disturbances, "");
    const auto lost = std::ssize(run.processes) - quiet;
    if (lost == 0 || lost > quiet) {
      return;
    }
    auto before = std::exchange(run.processes, {});
    for (std::size_t index = 0; index < before.size(); ++index) {
      if (disturbances[index].empty()) {
        run.processes.push_back(std::move(before[index]));
      }
    }
    auto round = session.measure(
        {.processes = static_cast<int>(lost), .purpose = "replacing disturbed processes"});
    std::ranges::move(round.head, std::back_inserter(run.processes));
  }
}

int store_run(const std::filesystem::path& folder, const Side& run, const RowTest& chosen) {
  if (const auto refusals = baseline_refusals(run); !refusals.empty()) {
    for (const auto& refusal : refusals) {
      announce("no baseline was recorded: " + refusal);
    }
    if (!errors_in(run).empty()) {
      return exit_code_of(Outcome::broken);
    }
    return disturbance_of(run) ? exit_code_of(Outcome::inconclusive) : exit_bad_input;
  }
  const InterruptGuard guard;
  std::cout << record_baseline(shown_path(folder), run, chosen).moves;
  return 0;
}

int measure_and_store(const Project& project, const std::filesystem::path& folder) {
  auto failure = build_working_tree(project);
  if (!failure) {
    failure = run_tests(project);
  }
  if (failure) {
    return fail_with({*failure, "no baseline was recorded"});
  }
  Session session(project.host, {}, working_tree_plan(project), project.scope, project.effort);
  auto failures = obstacles(project, session, session.probe_machine());
  Side run{.label = "the run"};
  if (failures.empty()) {
    run.processes = session.measure({.processes = project.effort.processes}).head;
    if (run_failures(session, run).empty()) {
      replace_disturbed(session, run);
    }
    failures = run_failures(session, run);
  }
  if (!failures.empty()) {
    failures.emplace_back("no baseline was recorded");
    return fail_with(failures);
  }
  Side no_base;
  session.add_evidence(no_base, run);
  return store_run(folder, run, project.scope.filter.empty() ? RowTest{} : session.selected());
}

}  // namespace

int run_record(const RecordOptions& options) {
  const Config config = options.from.empty() ? required_config(options.measure.config)
                                             : config_or_defaults(options.measure.config);
  const auto folder =
      options.baselines.empty() ? config.baselines : std::filesystem::path(options.baselines);
  if (options.from.empty()) {
    return measure_and_store(open_project(options.measure, config), folder);
  }
  const Side run = read_runs(options.from);
  const auto held = names_in(run);
  if (options.measure.filter.empty()) {
    require_whole_run(folder, run, config.policy);
    return store_run(folder, run, {});
  }
  const NameFilter filter(options.measure.filter, "--filter");
  return store_run(folder, run, [&](const std::string& name) {
    return held.contains(name) && filter.takes(name);
  });
}

}  // namespace gpugate
