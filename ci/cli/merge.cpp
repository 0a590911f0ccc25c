#include <memory>

#include "commands.hpp"
#include "commands/check/compare.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {
void add_merge_options(CLI::App& command, commands::MergeOptions& options) {
  command.add_option("VERDICT", options.paths, "Verdict files, or folders to search for them")
      ->required();
  command
      .add_option("--out", options.out,
                  "Write verdict.json, report.html, summary.md and junit.xml here")
      ->type_name("DIR");
  add_verdict_format_option(command, options.format);
}

void add_merge(CLI::App& app, int& exit_code) {
  const auto arguments = std::make_shared<commands::MergeOptions>();
  CLI::App* command = app.add_subcommand(
      "merge", "Join the verdicts of shards, or of several GPU models, into one");
  add_merge_options(*command, *arguments);
  command->footer(
      "A missing or doubled shard, a benchmark judged twice on one class of machine, and\n"
      "parts that measured different commits are broken.\n"
      "Exit: 0 pass, 1 regression, 2 bad input, 3 inconclusive, 4 broken.\n\n"
      "Examples:\n"
      "  gpugate merge shards/ --out build/report\n"
      "  gpugate merge h100/verdict.json h200/verdict.json --out both --format markdown");
  command->callback([arguments, &exit_code] { exit_code = commands::run_merge(*arguments); });
}

}  // namespace gpugate::cli
