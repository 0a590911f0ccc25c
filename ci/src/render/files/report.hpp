#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "model/history.hpp"
#include "model/verdict.hpp"

// Every function here throws `InputError` where it would replace a file of the user's.

// A report's folder may hold the user's files too, even under the names that a report uses.

namespace gpugate::render {

struct WrittenReport {
  std::filesystem::path page;  // report.html; empty where it could not be drawn
  std::string problem;         // then why, and what to install; print it as a warning
};

// Writes verdict.json, summary.md, junit.xml, history.json (with a history), report.html and
// plots/ into `folder`, each atomically. A page that cannot be drawn throws nothing and costs
// none of the other files; an earlier run's page is then removed, so that it misleads nobody.
WrittenReport write_report(const Verdict& verdict, const std::optional<History>& history,
                           const std::filesystem::path& folder);

// Writes history.json, and the trends alone as report.html and plots/.
WrittenReport write_history_report(const History& history, const std::filesystem::path& folder);

// Draws report.html and plots/ alone, and returns the page. Throws an InputError on failure.
std::filesystem::path draw_page(const std::optional<Verdict>& verdict,
                                const std::optional<History>& history,
                                const std::filesystem::path& folder);

inline constexpr std::string_view page_name = "report.html";

// Throws `InputError` where writing these files would replace one that gpugate did not write.
void require_own_files(const std::filesystem::path& folder,
                       std::initializer_list<std::string_view> names = {"verdict.json", page_name,
                                                                        "summary.md", "junit.xml"});

// So that an earlier verdict is never taken for this run's. Only a CI job, which publishes whatever
// lies there and holds nothing that is not committed, removes files that gpugate did not write.
void remove_report(const std::filesystem::path& folder, bool in_job = false);

void remove_old_plots(const std::filesystem::path& folder);

// The folder that holds the package `gpugate_report`: share/gpugate/python beside this program's
// bin/, in an installation and in a build tree alike. Throws an InputError where it is missing.
std::filesystem::path find_report_package();

// The interpreter that draws reports: GPUGATE_PYTHON, else the first to have matplotlib and Jinja2
// of the checkout's .venv and each python3 on PATH. Throws an InputError that says what to install.
std::string find_report_python();

}  // namespace gpugate::render
