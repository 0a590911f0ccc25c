#pragma once

#include <CLI/CLI.hpp>

namespace gpugate::cli {

// Each function adds one subcommand. Its callback stores the program's exit code in `exit_code`.

// Measuring

// Judging

// Reporting
void add_report(CLI::App& app, int& exit_code);

// Evidence

// Adopting

}  // namespace gpugate::cli
