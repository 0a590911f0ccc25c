#include "check/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

#include "check/comparison.hpp"
#include "check/steps.hpp"
#include "model/wording.hpp"
#include "statistics/figure.hpp"
#include "storage/side_machine.hpp"
#include "system/progress.hpp"
#include "verdict/calibration.hpp"
#include "verdict/disturbance.hpp"

namespace gpugate {
namespace {

std::string figures_text(const Side& run) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<double>> figures;
  for (const auto& process : run.processes) {
    for (const auto& row : process.rows) {
      if (row.status == RowStatus::measured) {
        if (!figures.contains(row.name)) {
          names.push_back(row.name);
        }
        figures[row.name].push_back(process_figure(row));
      }
    }
  }
  std::string text = has_gpu(machine_of(run.processes)) ? "" : fmt::format("{}\n", no_gpu_heading);
  for (const auto& name : names) {
    text += fmt::format("{:>10}  {}\n", duration_text(median(figures[name])), printable(name));
  }
  return text;
}

int measure_one_side(const Project& project, const SidePlan& plan) {
  Session session(project.host, {}, plan, project.scope, project.effort);
  if (const auto failures = obstacles(project, session, session.probe_machine());
      !failures.empty()) {
    return fail_with(failures);
  }
  if (project.scope.shard && chosen_count(session.head()) == 0 && session.head().failures.empty()) {
    announce("this shard holds no benchmark");
    return 0;
  }
  Side no_base;
  Side run{.processes = session.measure({.processes = project.effort.processes}).head};
  session.add_evidence(no_base, run);
  std::cout << figures_text(run);
  if (const auto disturbance = disturbance_of(run)) {
    announce("warning: " + *disturbance);
  }
  announce(fmt::format("{} in {}", count_text(run.processes.size(), "result file"),
                       shown_path(plan.folder)));
  const auto failures = run_failures(session, run);
  return failures.empty() ? 0 : fail_with(failures);
}

int compare_two_programs(const Project& project, const RunOptions& options) {
  const std::filesystem::path out = options.out;
  const auto plan = [&](const char* side, const std::string& text) {
    return SidePlan{text, {}, {program_from(text)}, out.empty() ? out : out / "results" / side};
  };
  const SidePlan base = plan("base", options.programs[0]);
  const SidePlan head = plan("head", options.programs[1]);
  if (!out.empty()) {
    remove_report(out);
  }
  Verdict verdict;
  {  // the card is free again before the report is drawn
    Session session(project.host, base, head, project.scope, project.effort);
    verdict =
        compare_programs(session, project, ReferenceKind::results, "program " + base.label).verdict;
  }
  std::vector<std::string> command{own_command(), "run", base.label, head.label};
  std::ranges::copy(carried_options(options.measure), std::back_inserter(command));
  add_reproduce_commands(verdict, command);
  return deliver(verdict, std::nullopt, out, options.format);
}

Project project_for(const MeasureOptions& options, bool names_programs) {
  Project project = open_project(options, names_programs ? config_or_defaults(options.config)
                                                         : required_config(options.config));
  project.checks_patterns = !names_programs || !options.config.empty();
  return project;
}

}  // namespace

int run_programs(const RunOptions& options) {
  const Project project = project_for(options.measure, !options.programs.empty());
  if (options.programs.size() == 2) {
    return compare_two_programs(project, options);
  }
  const std::filesystem::path folder = options.out.empty() ? "build/results" : options.out;
  if (!options.programs.empty()) {
    const auto& text = options.programs.front();
    return measure_one_side(project, {text, {}, {program_from(text)}, folder});
  }
  if (const auto failure = build_working_tree(project)) {
    return fail_with({*failure});
  }
  return measure_one_side(project, working_tree_plan(project, folder));
}

int run_calibration(const MeasureOptions& options, const std::string& program) {
  const Project project = project_for(options, !program.empty());
  if (const auto failure = program.empty() ? build_working_tree(project) : std::nullopt) {
    return fail_with({*failure});
  }
  const SidePlan plan =
      program.empty() ? working_tree_plan(project) : SidePlan{program, {}, {program_from(program)}};
  Session session(project.host, {}, plan, project.scope, project.effort);
  const Fingerprint machine = session.probe_machine();
  if (const auto failures = obstacles(project, session, machine); !failures.empty()) {
    return fail_with(failures);
  }
  session.pair_with_itself();
  auto round = session.measure({.processes = project.effort.processes});
  const Calibration calibration =
      calibrate({.processes = std::move(round.base)}, {.processes = std::move(round.head)},
                judge_options(project, session));
  if (!has_gpu(machine)) {
    std::cout << no_gpu_heading << '\n';
  }
  std::cout << calibration_text(calibration);
  const auto& failures =
      (session.head().failures.empty() ? session.base() : session.head()).failures;
  return failures.empty() ? exit_code_of(calibration.outcome) : fail_with(failures);
}

std::vector<std::string> run_failures(const Session& session, const Side& run) {
  return session.head().failures.empty() ? errors_in(run) : session.head().failures;
}

std::vector<std::string> errors_in(const Side& run) {
  std::set<std::string> errors;
  bool measured = false;
  for (const auto& process : run.processes) {
    for (const auto& row : process.rows) {
      measured = measured || row.status == RowStatus::measured;
      if (row.status == RowStatus::error) {
        errors.insert(fmt::format("{} is in error: {}", row.name, row.message));
      }
    }
  }
  if (errors.empty() && !measured) {
    return {"nothing was measured"};
  }
  return {errors.begin(), errors.end()};
}

int fail_with(const std::vector<std::string>& failures) {
  for (const auto& failure : failures) {
    announce("broken: " + failure);
  }
  return exit_code_of(Outcome::broken);
}

}  // namespace gpugate
