#include "commands/check/publish.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <iostream>
#include <iterator>
#include <regex>

#include "explain/explain.hpp"
#include "judge/judge.hpp"
#include "judge/policy/rules.hpp"
#include "measure/suite/selection.hpp"
#include "render/files/report.hpp"
#include "render/render.hpp"
#include "render/wording/reason_text.hpp"
#include "render/wording/short_names.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"
#include "support/shell.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::commands {

Verdict explained_verdict(const Experiments& experiments) {
  std::vector<Verdict> verdicts;
  for (const Experiment& one : experiments) {
    explain::explain(verdicts.emplace_back(judge::judge(one)), one.base, one.head);
    for (RowVerdict& row : verdicts.back().benchmarks) {
      if (!one.command.empty() && (blocks(row) || row.verdict == RowOutcome::waived)) {
        row.reproduce = fmt::format("{} --filter {}", shell_join(one.command),
                                    shell_quote(measure::exact_filter({row.benchmark()})));
      }
    }
  }
  return judge::join_references(std::move(verdicts));
}

int publish(const Verdict& verdict, const std::optional<History>& history,
            const std::filesystem::path& folder, const std::string& format) {
  // The files come first: a reader that closes our output, as head does, must not cost them.
  const auto written =
      folder.empty() ? render::WrittenReport{} : render::write_report(verdict, history, folder);
  const std::string shown =
      render::stdout_is_terminal() ? render::format_for_reader(format) : format;
  std::string text = render::render(verdict, shown, render::stdout_wants_color());
  if (environment_value("GITHUB_ACTIONS") == "true" && (shown == "text" || shown == "brief")) {
    // The runner obeys a line that starts with "::", as a benchmark's name may.
    text = std::regex_replace(text, std::regex("(\n *)::"), "$1: :");
  }
  std::cout << text << std::flush;
  if (!folder.empty()) {
    if (!written.problem.empty()) {
      announce("warning: " + written.problem);
    }
    announce("report: " + shown_path(written.page.empty() ? folder / "summary.md" : written.page));
  }
  return exit_code_of(verdict.verdict);
}

int job_code_of(const Verdict& verdict) {
  if (!is_open(verdict)) {
    return exit_code_of(verdict.verdict);
  }
  std::vector<std::string> causes;
  std::ranges::transform(verdict.doubts, std::back_inserter(causes), render::text_of);
  for (const RowVerdict& row : verdict.benchmarks) {
    if (is_open(row)) {
      causes.push_back(row.name);
    }
  }
  announce("this fails, since a large slowdown is not ruled out: " + list_text(causes));
  return exit_failed_inconclusive;
}

Reasons failures_of(const Experiment& experiment) {
  return experiment.failures.empty()
             ? judge::errors_in(judge::without_known_failures(experiment.head, experiment.policy))
             : experiment.failures;
}

int fail_with(const Reasons& failures) {
  for (const Reason& failure : failures) {
    announce("broken: " + render::text_of(failure));
  }
  return exit_code_of(Outcome::broken);
}

std::vector<SlowerRow> slower_rows_of(const Experiment& experiment) {
  const Verdict verdict = judge::judge(experiment);
  auto rows = explain::slower_rows(verdict);
  if (!rows.empty()) {  // looking for their causes may take a while
    announce(printable(fmt::format("{}: {}", to_string(verdict.verdict),
                                   render::headline_of(render::with_short_names(verdict)))));
  }
  return rows;
}

}  // namespace gpugate::commands
