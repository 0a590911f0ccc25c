#include <memory>

#include "commands.hpp"
#include "commands/check/check.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {

void add_check_options(CLI::App& command, commands::CheckOptions& options) {
  command.add_option("--against", options.against, "Compare with a commit, run in turns")
      ->type_name("REF")
      ->check(not_empty());
  command.add_flag("--merge-base", options.merge_base, "Take the merge base of REF and HEAD");
  command
      .add_option("--baseline", options.baseline,
                  "Compare with this baseline (default: the one for this machine)")
      ->type_name("FILE")
      ->check(not_empty());
  add_scope_options(command, options.measure);
  command.add_flag("--build-only", options.build_only, "Build both sides, for later --no-build");
  add_shard_option(command, options.measure);
  add_measure_options(command, options.measure);
  add_budget_option(command, options.measure);
  command.add_flag("--record", options.record, "Add the run to the history");
  command.add_option("--out", options.out, "The report's folder (default: build/report)")
      ->type_name("DIR");
  command.add_flag("--condense,!--no-condense", options.condense,
                   "Shrink a large suite's result files (default: only in \"ci check\")");
  add_verdict_format_option(command, options.format);
}

void add_check(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<commands::CheckOptions>();
  auto* command = app.add_subcommand("check", "Build, test, measure, compare and write the report");
  add_check_options(*command, *options);
  command->footer(R"(Examples:
  gpugate check                                       against this machine's baseline
  gpugate check --against HEAD                        did my uncommitted changes slow anything?
  gpugate check --against origin/main --merge-base --require-gpu      a pull request
  gpugate check --full --filter 'kernel/tuned'        some rows, at every size

Exit code: 0 pass, 1 regression, 2 bad usage, 3 inconclusive, 4 broken.)");
  command->callback([options, &exit_code] { exit_code = commands::run_check(*options); });
}

}  // namespace gpugate::cli
