#include <memory>

#include "commands.hpp"
#include "commands/store/baseline.hpp"
#include "measure_options.hpp"

namespace gpugate::cli {
namespace {

void add_baseline_record(CLI::App& group, int& exit_code) {
  const auto options = std::make_shared<commands::RecordOptions>();
  auto* command = group.add_subcommand("record", "Measure and store this machine's baseline");
  auto* from = command->add_option("--from", options->from, "Store these results; measure nothing")
                   ->type_name("PATH");
  command->add_option("--baselines", options->baselines, "Their folder (default: the config's)")
      ->type_name("DIR");
  add_scope_options(*command, options->measure);
  add_measure_options(*command, options->measure);
  for (const char* measuring :
       {"--full", "--require-gpu", "--device", "--machine", "--processes"}) {
    from->excludes(measuring);
  }
  command->footer(R"(A run that is broken, disturbed or built without optimisation is refused.

Examples:
  gpugate baseline record --require-gpu
  gpugate baseline record --from build/report/results/head      the run of the last check
  gpugate baseline record --filter 'kernel/tuned'               update these rows, keep the rest

Exit code: 0 recorded, 2 bad usage or not optimised, 3 disturbed, 4 broken.)");
  command->callback([options, &exit_code] { exit_code = commands::run_record(*options); });
}

}  // namespace

void add_baseline(CLI::App& app, int& exit_code) {
  auto* group = app.add_subcommand("baseline", "Record or list the stored baselines");
  group->require_subcommand(1);
  group->footer("Examples:\n  gpugate baseline record\n  gpugate baseline list");
  add_baseline_record(*group, exit_code);
  add_baseline_list(*group, exit_code);
}

}  // namespace gpugate::cli
