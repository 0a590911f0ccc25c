#include "commands/check/check.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>
#include <vector>

#include "commands/check/compare.hpp"
#include "commands/check/gpu_code.hpp"
#include "commands/check/publish.hpp"
#include "commands/store/acceptances.hpp"
#include "commands/store/trends.hpp"
#include "formats/config/config.hpp"
#include "formats/results/results.hpp"
#include "formats/stored/acceptance_file.hpp"
#include "formats/stored/baseline_file.hpp"
#include "formats/stored/experiment_file.hpp"
#include "judge/rebuilt.hpp"
#include "measure/measure.hpp"
#include "measure/run/result_folder.hpp"
#include "render/files/report.hpp"
#include "render/text/text.hpp"
#include "render/wording/reason_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/git.hpp"
#include "support/progress.hpp"
#include "support/shell.hpp"
#include "workspace/build.hpp"
#include "workspace/worktree.hpp"

namespace gpugate::commands {
namespace {

namespace fs = std::filesystem;

fs::path report_folder(const CheckOptions& options, const formats::Config& config) {
  return options.out.empty() ? config.report : fs::path(options.out);
}

void require_outside_results(const fs::path& reference, const measure::Plan& plan) {
  std::error_code ignored;
  const auto real = fs::canonical(reference, ignored);
  for (const auto& folder : {plan.head.folder, plan.base.folder}) {
    if (fs::equivalent(folder, real, ignored) ||
        fs::equivalent(folder, real.parent_path(), ignored)) {
      throw InputError(fmt::format(
          "--baseline {}: this run would replace those results; copy them elsewhere, or give "
          "another --out",
          reference.string()));
    }
  }
}

std::string record_command(const MeasureOptions& options, const measure::Plan& plan) {
  if (plan.scope.shard || !plan.scope.filter.empty()) {
    return shell_join(command_like({"baseline", "record"}, options));
  }
  return shell_join(command_like({"baseline", "record", "--from", shown_path(plan.head.folder)},
                                 {.config = options.config}));
}

void compare_configs(Experiment& experiment, const formats::Config& config,
                     const std::optional<formats::Config>& before) {
  if (before) {
    experiment.config_changes = formats::config_changes(*before, config);
    experiment.base_policy =
        experiment.config_changes.empty() ? std::nullopt : std::optional(before->policy);
    for (Waiver& waiver : experiment.policy.waivers) {
      const auto is_it = [&](const Waiver& old) {
        return old.pattern.text == waiver.pattern.text && old.reason == waiver.reason;
      };
      // Its slowdown then comes on top of any that it let in before.
      waiver.reason += std::ranges::any_of(before->policy.waivers, is_it)
                           ? " (the base had this waiver too)"
                           : "";
    }
  }
}

// Says in the experiment whether its baseline's commit can be built, should a row need it.
void find_baseline_commit(Experiment& experiment, const formats::Config& config,
                          const CheckOptions& options) {
  if (!experiment.base.is_baseline) {
    return;
  }
  const std::string commit = judge::commit_of(experiment.base);
  if (!config.rebuild_baseline) {
    experiment.why_not_rebuilt = plain("the config sets rebuild_baseline to false");
  } else if (commit.ends_with("-dirty")) {
    experiment.why_not_rebuilt = plain("the baseline was recorded with uncommitted changes");
  } else if (commit.empty() || commit.find_first_not_of("0123456789abcdef") != std::string::npos) {
    experiment.why_not_rebuilt = plain("the baseline names no commit");
  } else {
    if (options.fetch_commit && !has_commit(config.root, commit)) {
      options.fetch_commit(commit);
    }
    experiment.baseline_commit = has_commit(config.root, commit) ? commit : "";
    experiment.why_not_rebuilt =
        experiment.baseline_commit.empty()
            ? plain(fmt::format("the baseline's commit, {}, is not in this clone",
                                short_commit(commit)),
                    "fetch it")
            : Reason{};
  }
  compare_configs(experiment, config, config_at(commit.substr(0, commit.find('-')), config));
}

void find_reference(Experiment& experiment, const fs::path& baselines,
                    const std::string& how_to_record) {
  if (const auto file = formats::find_baseline(baselines, experiment.machine)) {
    set_stored_base(experiment, formats::read_baseline(*file), shown_path(*file));
    return;
  }
  if (has_gpu(experiment.machine)) {
    experiment.doubts.push_back(plain(render::no_baseline_text(baselines, experiment.machine)));
  } else {
    experiment.reference_kind = ReferenceKind::same_build;
    experiment.reference = plain("a second run of the same build");
    experiment.notes.push_back(
        plain("there is no baseline for this CPU, so two runs of the same build were compared, "
              "which shows the machine's noise",
              "to catch a slowdown, use --against REF"));
  }
  experiment.notes.push_back(plain("to record a baseline", "", how_to_record));
}

// All but the base's programs, which need a build. Bad usage fails here, before any time is spent.
measure::Plan plan_of(const CheckOptions& options, const Project& project,
                      const std::vector<Acceptance>& acceptances) {
  const formats::Config& config = project.config;
  const fs::path results = report_folder(options, config) / "results";
  measure::Plan plan = project.plan;
  plan.head = working_tree_side(config, results / "head");
  plan.base = {.label = "base", .folder = results / "base"};
  if (options.record && plan.head.commit.empty()) {
    throw InputError(fmt::format("--record needs a commit, and {} has none", config.root.string()));
  }
  if (options.merge_base && options.against.empty()) {
    throw InputError("--merge-base requires --against");
  }
  if (!options.against.empty() && !options.baseline.empty()) {
    throw InputError("--baseline excludes --against, and the check of a pull request or a push");
  }
  plan.known.reference = plain("nothing");
  std::vector<std::string> words{"check"};
  if (!options.against.empty()) {
    plan.base.commit = options.merge_base ? merge_base_with(config.root, options.against)
                                          : resolve_commit(config.root, options.against);
    const auto commit = short_commit(plan.base.commit);
    const auto named = (options.merge_base ? "merge base with " : "") + options.against;
    plan.known.reference =
        plain("commit " + commit + (plan.base.commit.starts_with(named) ? "" : " (" + named + ")"));
    set_acceptances(plan.known, acceptances, config.root, plan.base.commit);
    words.insert(words.end(), {"--against", commit});
  } else if (!options.baseline.empty()) {
    require_outside_results(options.baseline, plan);
    set_stored_base(plan.known, formats::read_side(options.baseline), shown_path(options.baseline));
    find_baseline_commit(plan.known, config, options);
    set_acceptances(plan.known, acceptances, config.root);
    words.insert(words.end(), {"--baseline", options.baseline});
  } else {
    plan.find_reference = [&, command =
                                  record_command(options.measure, plan)](Experiment& experiment) {
      find_reference(experiment, config.baselines, command);
      find_baseline_commit(experiment, config, options);
      set_acceptances(experiment, acceptances, config.root);
    };
  }
  plan.known.command = command_like(words, options.measure);
  plan.known.how_to_accept = how_to_accept(options.measure.config, {options.out});
  return plan;
}

// The worktree holds the base's programs, and so must outlive the measuring.
std::unique_ptr<workspace::Worktree> build_base(measure::Plan& plan, const Project& project) {
  const std::string commit = plan.base.commit;
  if (commit.empty()) {
    return nullptr;
  }
  auto tree = std::make_unique<workspace::Worktree>(project.config.root,
                                                    project.options.no_build ? commit : "");
  if (!tree->is_shared()) {
    announce("building the base, " + render::text_of(plan.known.reference));
  }
  const workspace::BuiltCommit built =
      workspace::build_commit(*tree, project.config, commit, ChildOutput::echoed);
  plan.known.notes = built.notes;
  plan.base.programs = built.side.programs;
  plan.base.has_own_config = built.side.has_own_config;
  plan.base.checkout = built.side.checkout;
  // A base that borrows the config, as after a rename of the file, has agreed to none of its
  // policy.
  formats::Config borrowed = project.config;
  borrowed.policy = {};
  compare_configs(plan.known, project.config, config_at(commit, project.config).value_or(borrowed));
  if (plan.base.programs.empty()) {
    plan.known.doubts.push_back(why::base_not_built(short_commit(commit), built.problem));
  } else {
    plan.known.reference_kind = ReferenceKind::commit;
  }
  if (const auto file = workspace::shared_program(plan.base.programs, plan.head.programs)) {
    (commit == plan.head.commit ? plan.known.doubts : plan.known.failures)
        .push_back(plain(fmt::format("both sides ran the same file, {}", file->string()),
                         "build it inside the project's folder"));
  }
  return tree;
}

workspace::BuiltSide build_baseline_commit(Experiment& experiment, const measure::Plan& plan,
                                           const Project& project,
                                           std::unique_ptr<workspace::Worktree>& tree) {
  const std::string commit = experiment.baseline_commit;
  tree = std::make_unique<workspace::Worktree>(project.config.root,
                                               project.options.no_build ? commit : "");
  announce("building the baseline's commit, " + short_commit(commit));
  workspace::BuiltCommit built =
      workspace::build_commit(*tree, project.config, commit, ChildOutput::echoed);
  append(experiment.notes, built.notes);
  built.side.folder = plan.base.folder;
  if (built.side.programs.empty()) {
    experiment.why_not_rebuilt = plain(fmt::format("the baseline's commit, {}, does not build: {}",
                                                   short_commit(commit), built.problem));
  } else if (const auto file = workspace::shared_program(built.side.programs, plan.head.programs)) {
    experiment.why_not_rebuilt =
        plain(fmt::format("both sides ran the same file, {}", file->string()),
              "build it inside the project's folder");
  } else {
    return built.side;
  }
  experiment.baseline_commit.clear();
  return {};
}

int build_only(measure::Plan plan, const Project& project) {
  if (const Reasons failures = build_project(project); !failures.empty()) {
    return fail_with(failures);
  }
  std::unique_ptr<workspace::Worktree> tree = build_base(plan, project);
  if (!plan.known.baseline_commit.empty() &&
      build_baseline_commit(plan.known, plan, project, tree).programs.empty()) {
    plan.known.doubts.push_back(plan.known.why_not_rebuilt);
  }
  for (const Reason& doubt : plan.known.doubts) {
    announce(render::text_of(doubt));
  }
  return plan.known.failures.empty() ? 0 : fail_with(plan.known.failures);
}

Experiment build_and_measure(measure::Plan plan, const Project& project) {
  Reasons failures = build_and_test(project, plan.head);
  auto tree = failures.empty() ? build_base(plan, project) : nullptr;
  append(failures, plan.known.failures);
  if (!failures.empty()) {
    // They are of other code than this report is.
    measure::clear_results(plan.head.folder);
    measure::clear_results(plan.base.folder);
    return measure::stopped_by(plan, std::move(failures));
  }
  plan.rebuild = [&](Experiment& so_far) {
    return build_baseline_commit(so_far, plan, project, tree);
  };
  Experiment experiment = measure::measure(plan);
  // A project for GPUs, built without the toolkit, does not even list its GPU rows.
  if (experiment.no_gpu_checked && !experiment.machine.compiler.starts_with("nvcc") &&
      formats::holds_gpu_baseline(project.config.baselines)) {
    experiment.listed.clear();
  }
  experiment.cpu_project = is_cpu_project(project.config, experiment);
  return experiment;
}

}  // namespace

void remove_earlier_report(const CheckOptions& options, bool in_job) {
  const auto file = find_config(options.measure.config);
  if (options.build_only || (!file && options.out.empty())) {
    return;
  }
  formats::Config config = formats::parse_config("", file.value_or(formats::default_config_name));
  try {
    config = formats::read_config(config.file);
  } catch (const InputError&) {  // the check says what is wrong with it
  }
  render::remove_report(report_folder(options, config), in_job);
}

int run_check(const CheckOptions& options) {
  remove_earlier_report(options);
  const Project project = open_project(options.measure, required_config(options.measure.config));
  const std::vector<Acceptance> acceptances = formats::read_acceptances(project.config.root);
  const measure::Plan plan = plan_of(options, project, acceptances);
  if (options.build_only) {
    return build_only(plan, project);
  }
  const fs::path folder = report_folder(options, project.config);
  if (std::error_code error; fs::create_directories(folder, error), error) {
    throw InputError(
        fmt::format("{}: cannot make the report's folder: {}", folder.string(), error.message()));
  }
  render::require_own_files(folder);
  const Experiment experiment = build_and_measure(plan, project);
  formats::write_experiment(folder / "results", experiment);
  if (options.condense) {
    formats::condense_large_results(folder / "results", experiment);
  }
  Verdict verdict = explained_verdict(experiment);
  if (options.record) {
    verdict.notes.push_back(add_run_to_history(project.config, plan.head.commit, experiment.head,
                                               verdict, acceptances));
  }
  const auto trends = trends_for(project.config, experiment.head, verdict);
  return publish(verdict, trends, folder, options.format);
}

}  // namespace gpugate::commands
