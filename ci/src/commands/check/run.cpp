#include "commands/check/run.hpp"

#include <fmt/format.h>
#include <filesystem>
#include <iostream>
#include <optional>
#include <utility>

#include "commands/check/publish.hpp"
#include "formats/stored/experiment_file.hpp"
#include "judge/judge.hpp"
#include "judge/rows/disturbance.hpp"
#include "measure/measure.hpp"
#include "render/files/report.hpp"
#include "render/text/text.hpp"
#include "render/wording/reason_text.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"

namespace gpugate::commands {
namespace {

// A plan for the named programs, or else for the config's.
Project project_for(const MeasureOptions& options, bool names_programs) {
  Project project = open_project(options, names_programs ? config_or_defaults(options.config)
                                                         : required_config(options.config));
  project.plan.checks_patterns = !names_programs || !options.config.empty();
  return project;
}

workspace::BuiltSide side_running(const std::string& program, const std::filesystem::path& folder) {
  return {program, {}, {workspace::program_from(program)}, folder};
}

// Measures the named program, or else builds and measures the config's.
Experiment measure_head(Project project, const std::string& program,
                        const std::filesystem::path& folder) {
  measure::Plan& plan = project.plan;
  plan.head =
      program.empty() ? working_tree_side(project.config, folder) : side_running(program, folder);
  Reasons failures = program.empty() ? build_project(project) : Reasons{};
  return failures.empty() ? measure::measure(plan) : measure::stopped_by(plan, std::move(failures));
}

int run_one_side(const Project& project, const RunOptions& options) {
  const std::filesystem::path folder = options.out.empty() ? "build/results" : options.out;
  const Experiment experiment =
      measure_head(project, options.programs.empty() ? "" : options.programs.front(), folder);
  const Side& run = experiment.head;
  if (run.processes.empty() && experiment.shard && experiment.failures.empty()) {
    announce("this shard holds no benchmark");
    return 0;
  }
  if (!run.processes.empty()) {
    std::cout << render::run_text(run);
    if (const auto disturbance = judge::disturbance_of(run)) {
      announce("warning: " + *disturbance);
    }
    for (const Reason& note : experiment.notes) {
      announce("warning: " + render::text_of(note));
    }
    announce(fmt::format("{} in {}", count_text(run.processes.size(), "result file"),
                         shown_path(folder)));
  }
  const Reasons failures = failures_of(experiment);
  return failures.empty() ? 0 : fail_with(failures);
}

int run_two_sides(measure::Plan plan, const RunOptions& options) {
  const std::filesystem::path out = options.out;
  plan.base = side_running(options.programs[0], out.empty() ? out : out / "results/base");
  plan.head = side_running(options.programs[1], out.empty() ? out : out / "results/head");
  plan.known.reference_kind = ReferenceKind::results;
  plan.known.reference = plain("program " + plan.base.label);
  plan.known.command = command_like({"run", plan.base.label, plan.head.label}, options.measure);
  if (!out.empty()) {
    render::remove_report(out);
    render::require_own_files(out);
  }
  const Experiment experiment = measure::measure(plan);
  if (!out.empty()) {
    formats::write_experiment(out / "results", experiment);
  }
  return publish(explained_verdict(experiment), std::nullopt, out, options.format);
}

}  // namespace

int run_programs(const RunOptions& options) {
  const Project project = project_for(options.measure, !options.programs.empty());
  return options.programs.size() == 2 ? run_two_sides(project.plan, options)
                                      : run_one_side(project, options);
}

int run_calibration(const MeasureOptions& options, const std::string& program) {
  Project project = project_for(options, !program.empty());
  measure::Plan& plan = project.plan;
  plan.base = plan.head =
      program.empty() ? working_tree_side(project.config) : side_running(program, {});
  plan.known.reference_kind = ReferenceKind::results;
  plan.known.reference = plain("a second run of the same build");
  plan.known.policy.waivers.clear();
  plan.checks_patterns = false;
  plan.read_code = nullptr;
  if (const Reasons failures = program.empty() ? build_project(project) : Reasons{};
      !failures.empty()) {
    return fail_with(failures);
  }
  Verdict verdict = judge::judge(measure::measure(plan));
  if (std::ranges::any_of(verdict.benchmarks, [](const RowVerdict& row) {
        return row.verdict == RowOutcome::slower || row.verdict == RowOutcome::faster;
      })) {
    verdict.doubts.push_back(
        plain("this machine raises false alarms: one build differed from itself",
              "find what else runs on it, or raise the threshold of those benchmarks"));
    verdict.verdict = verdict.verdict == Outcome::broken ? Outcome::broken : Outcome::inconclusive;
  }
  return publish(verdict, std::nullopt, {}, "text");
}

}  // namespace gpugate::commands
