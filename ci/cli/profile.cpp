#include "evidence/profile.hpp"

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"

namespace gpugate::cli {

void add_profile(CLI::App& app, int& exit_code) {
  struct Options {
    std::string trace = "gpugate-trace.json";
  };
  const auto options = std::make_shared<Options>();
  const auto argv = std::make_shared<std::vector<std::string>>();
  CLI::App* command =
      app.add_subcommand("profile", "Sum up what any CUDA program does, as nvprof did");
  command->add_option("--trace", options->trace, "Where to write the trace for Perfetto")
      ->type_name("FILE")
      ->capture_default_str();
  command->add_option("PROGRAM", *argv, "The program and its arguments, after --")->required();
  command->footer(
      R"(The program needs no change, and its child processes are profiled too. The exit code is the
program's own.

Examples:
  gpugate profile -- ./vector_add 1000000
  gpugate profile --trace train.json -- python3 train.py --steps 10)");
  command->callback(
      [options, argv, &exit_code] { exit_code = run_profiled(*argv, options->trace, std::cout); });
}

}  // namespace gpugate::cli
