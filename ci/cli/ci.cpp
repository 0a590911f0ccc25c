#include <iostream>
#include <memory>
#include <string>

#include "commands.hpp"
#include "commands/check/check.hpp"
#include "commands/check/compare.hpp"
#include "commands/hosting/job.hpp"
#include "commands/hosting/steps.hpp"
#include "measure_options.hpp"
#include "render/render.hpp"

namespace gpugate::cli {
namespace {

void add_history_branch_option(CLI::App& command, std::string& branch) {
  command.add_option("--history-branch", branch, "The branch that keeps history")
      ->type_name("NAME")
      ->capture_default_str();
}

std::shared_ptr<bool> add_fail_inconclusive(CLI::App& command) {
  auto fail = std::make_shared<bool>(false);
  command.add_flag("--fail-inconclusive", *fail,
                   "Fail on any inconclusive verdict, with exit code 5");
  return fail;
}

void add_step_options(CLI::App& command, commands::StepOptions& options) {
  command.add_option("--config", options.config, "The project's config")
      ->type_name("FILE")
      ->capture_default_str();
  add_history_branch_option(command, options.history_branch);
}

void add_ci_check(CLI::App& ci, int& exit_code) {
  auto options = std::make_shared<commands::CheckOptions>(
      commands::CheckOptions{.measure = {.config = commands::StepOptions{}.config}});
  auto branch = std::make_shared<std::string>(commands::StepOptions{}.history_branch);
  options->condense = true;  // the job uploads its report
  auto* command = ci.add_subcommand("check", "Run the check that suits this CI job");
  add_check_options(*command, *options);
  add_history_branch_option(*command, *branch);
  const auto fail = add_fail_inconclusive(*command);
  command->footer(
      R"(A pull or merge request is compared with its merge base.
The default branch is compared with its last good commit and its baseline, and recorded. An
inconclusive check exits 5 unless it rules out a large slowdown in every row. If it does, it is a
warning: exit 0 on GitHub, and 3 on GitLab.

Examples:
  gpugate ci check --require-gpu
  gpugate ci check --require-gpu --shard 2/4)");
  command->callback([options, branch, fail, &exit_code] {
    exit_code = commands::check_in_job(*branch, *fail, *options);
  });
}

void add_ci_merge(CLI::App& ci, int& exit_code) {
  auto* command = ci.add_subcommand("merge", "Merge shards, with the exit codes of \"ci check\"");
  auto options = std::make_shared<commands::MergeOptions>();
  add_merge_options(*command, *options);
  const auto fail = add_fail_inconclusive(*command);
  command->footer(R"(Example:
  gpugate ci merge shards --out build/report)");
  command->callback([options, fail, &exit_code] {
    options->format = render::format_for_reader(options->format);
    options->in_job = true;
    exit_code = commands::judge_in_job(commands::take_job_from_environment(), *fail,
                                       [&] { return commands::run_merge(*options); });
  });
}

void add_ci_publish(CLI::App& ci) {
  auto options = std::make_shared<commands::StepOptions>();
  auto* command = ci.add_subcommand("publish", "Write the job summary, the comment and history");
  command->add_option("report", options->report, "The report's folder (default: the config's)")
      ->type_name("DIR");
  add_step_options(*command, *options);
  command->add_option("--name", options->name, "Each name has one comment, which is updated")
      ->capture_default_str();
  command->footer(
      R"(On a pull or merge request it comments. On the default branch it pushes the history. Both need
a token in GPUGATE_TOKEN. Where either fails it warns, and still exits 0.

Examples:
  gpugate ci publish
  gpugate ci publish build/report --name h100)");
  command->callback([options] { commands::publish_in_job(*options); });
}

void add_ci_history(CLI::App& ci) {
  auto options = std::make_shared<commands::StepOptions>();
  auto* pull = ci.add_subcommand("pull-history", "Copy the history from its branch of origin");
  add_step_options(*pull, *options);
  pull->footer("Example:\n  gpugate ci pull-history && gpugate history .gpugate/history");
  pull->callback(
      [options] { commands::pull_history_step(commands::take_job_from_environment(), *options); });

  auto* push = ci.add_subcommand("push-history", "Add recorded runs to the history's branch");
  add_step_options(*push, *options);
  push->footer("Example:\n  gpugate check --record; gpugate ci push-history");
  push->callback(
      [options] { commands::push_history_step(commands::take_job_from_environment(), *options); });
}

void add_ci_pre_push(CLI::App& ci, int& exit_code) {
  auto remote = std::make_shared<std::string>("origin");
  auto* command = ci.add_subcommand("pre-push", "Check a push, as git's pre-push hook");
  command->add_option("--remote", *remote, "The remote pushed to")->capture_default_str();
  auto options = std::make_shared<commands::CheckOptions>();
  add_check_options(*command, *options);
  const auto fail = add_fail_inconclusive(*command);
  command->footer(
      R"(Reads git's lines from standard input. An inconclusive check lets the push through if it rules
out a large slowdown in every row.

Example, in .git/hooks/pre-push (which "gpugate init --hook" writes):
  exec gpugate ci pre-push --remote "$1" --require-gpu)");
  command->callback([remote, fail, options, &exit_code] {
    exit_code = commands::check_push(std::cin, *remote, *fail, *options);
  });
}

}  // namespace

void add_ci(CLI::App& app, int& exit_code) {
  auto* ci = app.add_subcommand("ci", "The steps of a job on GitHub Actions or GitLab CI");
  ci->require_subcommand(1);
  ci->footer("Example:\n  gpugate ci check --require-gpu; gpugate ci publish");
  add_ci_check(*ci, exit_code);
  add_ci_merge(*ci, exit_code);
  add_ci_publish(*ci);
  add_ci_history(*ci);
  add_ci_pre_push(*ci, exit_code);
}

}  // namespace gpugate::cli
