#pragma once

#include <CLI/CLI.hpp>

namespace gpugate::cli {

// Each function adds one subcommand. Its callback stores the program's exit code in `exit_code`.

// Measuring

// Judging

// Reporting

// Evidence

// Adopting

}  // namespace gpugate::cli
