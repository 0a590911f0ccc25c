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
// or no process. The verdict still needs `conclude_against`.
Comparison compare_in(Session& session, const Project& project, ReferenceKind kind, Side base = {});

// All of a comparison of two sides that both run, from the first process to the headline.
Comparison compare_programs(Session& session, const Project& project, ReferenceKind kind,
                            const std::string& reference);

// Names the reference, and sets the outcome and the headline.
void conclude_against(Verdict& verdict, const std::string& reference);

// What every command checks before it spends time: that the GPU is there if it is required, and
// that something is chosen. Returns the failures.
std::vector<std::string> obstacles(const Project& project, const Session& session,
                                   const Fingerprint& machine);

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
