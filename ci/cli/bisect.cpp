#include <memory>

#include "commands.hpp"
#include "commands/check/commands.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {

void add_bisect(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<commands::BisectOptions>();
  auto* command = app.add_subcommand("bisect", "Find the commit that made a benchmark slower");
  command->add_option("good", options->good, "A commit that is fast")->type_name("")->required();
  command->add_option("bad", options->bad, "A later one that is slow")->type_name("")->required();
  command
      ->add_option("--filter", options->measure.filter,
                   "The benchmark; of several, the clearest slowdown is followed")
      ->type_name("NAME")
      ->required();
  add_measure_options(*command, options->measure);
  add_budget_option(*command, options->measure);
  command->footer(R"(Works in worktrees of its own. The budget is for each commit.

Example:
  gpugate bisect v1.2 main --filter kernel/tuned/float/67108864

Exit code: 0 found, 2 bad usage, 3 no slowdown or several suspects, 4 an end is broken.)");
  command->callback([options, &exit_code] { exit_code = commands::run_bisect(*options); });
}

}  // namespace gpugate::cli
