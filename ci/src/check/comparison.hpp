#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "check/project.hpp"
#include "model/history.hpp"

namespace gpugate {

struct Comparison {
  Side base;
  Side head;
  Verdict verdict;
};

// Measures in rounds, gathers the evidence and names the causes. `base` holds a stored baseline,
// or no process. The caller sets `Verdict::reference`, and concludes again if it adds anything.
Comparison compare_in(Session& session, const Project& project, ReferenceKind kind, Side base = {});

// What every command checks before it spends time: that the GPU is there if it is required, and
// that something is chosen. Returns the failures.
std::vector<std::string> obstacles(const Project& project, const Session& session,
                                   const Fingerprint& machine);

// The verdict of a run that got no further than these failures.
Verdict broken_verdict(std::vector<std::string> failures);

// This program, as the user can type it here.
std::string own_command();

// A path as short as the working folder allows.
std::string shown_path(const std::filesystem::path& path);

// The options that choose the project, the card and the set, to repeat in a command that we print.
std::vector<std::string> carried_options(const MeasureOptions& options);

// Gives each row that needs a second look `command` with a filter for that row.
void add_reproduce_commands(Verdict& verdict, const std::vector<std::string>& command);

// Prints the verdict, writes the report unless `folder` is empty, and returns the exit code.
int deliver(const Verdict& verdict, const std::optional<History>& history,
            const std::filesystem::path& folder, const std::string& format);

// So that an earlier verdict is never taken for this run's.
void remove_report(const std::filesystem::path& folder);

}  // namespace gpugate
