#include <memory>

#include "commands.hpp"
#include "commands/check/commands.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {

void add_drills(CLI::App& app, int& exit_code) {
  constexpr int most_runs = 10'000;
  const auto options = std::make_shared<commands::DrillOptions>();
  auto* command = app.add_subcommand("drills", "Switch known faults on, and see which are caught");
  command
      ->add_option("program", options->program,
                   "A program that takes --list-drills (default: build/bin/*_drills)")
      ->type_name("");
  command->add_option("--only", options->only, "Just this drill; may be repeated")
      ->type_name("NAME[:ARG]")
      ->allow_extra_args(false);
  auto* unchanged = command
                        ->add_option("--unchanged", options->unchanged,
                                     "Add N runs with no fault, which must pass")
                        ->type_name("N")
                        ->check(CLI::Range(0, most_runs).description(""));
  command->add_flag("--no-faults", options->no_faults, "Only the unchanged runs")->needs(unchanged);
  add_measure_options(*command, options->measure);
  add_budget_option(*command, options->measure);
  command->add_option("--out", options->out, "Keep each drill's verdict and results here")
      ->type_name("DIR");
  command->footer(R"(Examples:
  gpugate drills --unchanged 5
  gpugate drills --only extra_work:0.005              is half a percent caught here?

Exit code: 0 all as expected, 1 a miss or a false alarm, 2 bad usage, 3 a drill was skipped.)");
  command->callback([options, &exit_code] { exit_code = commands::run_drills(*options); });
}

}  // namespace gpugate::cli
