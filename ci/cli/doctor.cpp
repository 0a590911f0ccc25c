#include <iostream>

#include "commands.hpp"
#include "commands/adoption/adoption.hpp"

namespace gpugate::cli {

void add_doctor(CLI::App& app, int& /*exit_code*/) {
  auto* command = app.add_subcommand("doctor", "Say what this machine has and lacks");
  command->footer(R"(Changes nothing, and exits 0 whatever it finds.

Example:
  gpugate doctor)");
  command->callback([] { std::cout << commands::examine_machine(); });
}

}  // namespace gpugate::cli
