#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/evidence.hpp"
#include "model/experiment.hpp"
#include "model/history.hpp"

namespace gpugate::commands {

// Judges the experiments, names the causes, and gives each row in doubt a command that repeats it.
Verdict explained_verdict(const Experiments& experiments);

// Prints the verdict, writes the report unless `folder` is empty, and returns the exit code.
int publish(const Verdict& verdict, const std::optional<History>& history,
            const std::filesystem::path& folder, const std::string& format);

// Of an inconclusive job that fails. GitLab's jobs allow the verdict's own code, and 1 would say
// "slower".
inline constexpr int exit_failed_inconclusive = 5;

// The exit code of a CI job or a hook, for which an open verdict is a failure. It says why.
int job_code_of(const Verdict& verdict);

// Why a run of one side is broken: its crashes, or else what its results show.
Reasons failures_of(const Experiment& experiment);

// Prints the failures, and returns the exit code of `broken`.
int fail_with(const Reasons& failures);

// For `Plan::slower_rows`: judges the experiment, and returns the rows that will get causes.
std::vector<SlowerRow> slower_rows_of(const Experiment& experiment);

}  // namespace gpugate::commands
