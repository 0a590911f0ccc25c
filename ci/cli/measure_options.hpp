#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "commands/check/check.hpp"
#include "commands/check/compare.hpp"
#include "commands/check/project.hpp"

namespace gpugate::cli {

// The config, the card and how much to measure.
void add_measure_options(CLI::App& command, commands::MeasureOptions& options);

// Which rows of the config's programs, and whether to build them.
void add_scope_options(CLI::App& command, commands::MeasureOptions& options);

void add_budget_option(CLI::App& command, commands::MeasureOptions& options);
void add_shard_option(CLI::App& command, commands::MeasureOptions& options);
void add_verdict_format_option(CLI::App& command, std::string& format);

// The options of `check` and of `merge`, which the CI steps take too.
void add_check_options(CLI::App& command, commands::CheckOptions& options);
void add_merge_options(CLI::App& command, commands::MergeOptions& options);

// Refuses an empty value, which is what an unset variable gives a CI script.
CLI::Validator not_empty();

}  // namespace gpugate::cli
