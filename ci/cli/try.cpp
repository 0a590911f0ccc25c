#include <memory>

#include "commands.hpp"
#include "commands/check/commands.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {

void add_try(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<commands::TryOptions>();
  auto* command = app.add_subcommand("try", "Measure an edit against your best one so far");
  add_scope_options(*command, options->measure);
  add_measure_options(*command, options->measure);
  add_budget_option(*command, options->measure);
  command->get_option("--budget")
      ->description("Start no rerun that would take the measuring past this (default: 4s)");
  command->get_option("--processes")
      ->description("Processes of the best try, and of this one, at first (default: at most 7)");
  command->add_option("--format", options->format, "text, or json for one line a try")
      ->check(CLI::IsMember({"text", "json"}));
  auto* modes = command->add_option_group("One of")->require_option(0, 1);
  modes->add_flag("--watch", options->watch, "Try again whenever a file is saved");
  modes->add_flag("--list", options->list, "Show the tries");
  modes
      ->add_option("--diff", options->diff,
                   "Show how try N differs from the best, or the best from HEAD")
      ->expected(0, 1)
      ->default_str("0")
      ->type_name("[N]");
  modes
      ->add_option("--restore", options->restore,
                   "Bring the best try back, or try N; the present files are kept as a try")
      ->expected(0, 1)
      ->default_str("0")
      ->type_name("[N]");
  modes->add_flag("--clear", options->clear, "Forget the tries");
  command->footer(
      R"(Each try is a snapshot in git, outside your branches and index. It runs the benchmarks' own
checks, and not the config's tests.

Examples:
  gpugate try --filter transpose
  gpugate try --filter transpose --watch
  gpugate try --restore

Exit code: as for check, against the best try.)");
  command->callback([options, &exit_code] { exit_code = commands::run_try(*options); });
}

}  // namespace gpugate::cli
