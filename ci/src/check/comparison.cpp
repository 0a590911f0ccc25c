#include "check/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <string_view>
#include <utility>

#include "baseline/baseline.hpp"
#include "evidence/explain.hpp"
#include "model/error.hpp"
#include "model/wording.hpp"
#include "outputs/formats.hpp"
#include "outputs/history_json.hpp"
#include "outputs/report.hpp"
#include "runner/selection.hpp"
#include "storage/side_machine.hpp"
#include "system/progress.hpp"
#include "system/shell.hpp"
#include "verdict/rules.hpp"

namespace gpugate {
namespace {

void add_run_failures(Verdict& verdict, const Session& session) {
  // These come first, for the headline: they are the cause of "nothing was measured".
  const auto& failures = session.head().failures;
  verdict.failures.insert(verdict.failures.begin(), failures.begin(), failures.end());
  // A change that mends a crash of its base commit must not be blamed for it.
  const bool excused = verdict.reference_kind == ReferenceKind::commit;
  for (const auto& failure : session.base().failures) {
    (excused ? verdict.notes : verdict.failures).push_back("the base failed: " + failure);
  }
}

// A project for GPUs, built without the toolkit, does not even list its GPU rows.
bool lacks_gpu_rows(const Project& project, const Fingerprint& machine) {
  return !has_gpu(machine) && !machine.compiler.starts_with("nvcc") &&
         holds_gpu_baseline(project.config.baselines);
}

// The programs list every row, so a pattern is known to be dead however few rows were run.
void note_dead_patterns(Verdict& verdict, const Session& session, const Side& base,
                        const Policy& policy) {
  std::set<std::string_view> names;
  for (const Suite* suite : {&session.head(), &session.base()}) {
    for (const auto& program : suite->programs) {
      if (program.rows.empty() && suite == &session.head()) {
        return;  // its names are unknown
      }
      for (const auto& row : program.rows) {
        names.insert(row.name);
      }
    }
  }
  for (const auto& process : base.processes) {
    for (const auto& row : process.rows) {
      names.insert(row.name);
    }
  }
  const auto notes = unmatched_patterns(policy, {names.begin(), names.end()});
  verdict.notes.insert(verdict.notes.begin(), notes.begin(), notes.end());
}

// Identical builds cannot regress, so whatever differs is the machine's noise and blocks nothing.
void excuse_noise(Verdict& verdict, const Side& base) {
  verdict.notes.insert(verdict.notes.end(), verdict.doubts.begin(), verdict.doubts.end());
  verdict.doubts.clear();
  std::size_t noisy = 0;
  for (auto& row : verdict.benchmarks) {
    if (row.verdict >= RowOutcome::slower && row.verdict <= RowOutcome::faster) {
      row.verdict = RowOutcome::same;
      row.reason = "the same build on both sides: the difference is this machine's noise";
      ++noisy;
    }
  }
  if (noisy > 0) {
    verdict.notes.push_back(
        fmt::format("on this machine {} would be too noisy to judge; \"{} calibrate\" tells more",
                    count_text(noisy, "benchmark"), own_command()));
  }
  // Both sides are the head here, so a wrong result counts on whichever it fell.
  for (const auto& process : base.processes) {
    for (const auto& row : process.rows) {
      if (row.status != RowStatus::error) {
        continue;
      }
      const auto judged = std::ranges::find(verdict.benchmarks, row.name, &RowVerdict::name);
      if (judged != verdict.benchmarks.end()) {
        judged->verdict = RowOutcome::error;
        judged->reason = row.message;
      }
    }
  }
}

bool is_history_json(const std::filesystem::path& file) {
  try {
    read_history_json(file);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Comparison compare_in(Session& session, const Project& project, ReferenceKind kind, Side base) {
  Comparison result{.base = std::move(base), .head = {.label = session.head().label}};
  if (result.base.label.empty()) {
    result.base.label = session.base().label;
  }
  const JudgeOptions options = judge_options(project, session);
  if (kind == ReferenceKind::none || kind == ReferenceKind::same_build) {
    // No rerun could change the outcome.
    auto round = session.measure({.processes = project.effort.processes});
    result.base.processes = std::move(round.base);
    result.head.processes = std::move(round.head);
    result.verdict = judge(result.base, result.head, options);
  } else {
    const Measurer measurer{
        .measure = [&](const RoundRequest& request) { return session.measure(request); },
        .fits_budget = [&](const RoundRequest& request) { return session.fits_budget(request); }};
    result.verdict =
        judge_in_rounds(result.base, result.head, project.effort.processes, measurer, options);
  }
  session.add_evidence(result.base, result.head);
  Verdict& verdict = result.verdict;
  verdict.reference_kind = kind;
  verdict.shard = project.scope.shard;
  verdict.no_gpu_checked = !has_gpu(machine_of(result.head.processes));
  if (kind == ReferenceKind::same_build) {
    excuse_noise(verdict, result.base);
  }
  if (project.checks_patterns && !lacks_gpu_rows(project, machine_of(result.head.processes))) {
    note_dead_patterns(verdict, session, result.base, options.policy);
  }
  explain(verdict, result.base, result.head, options.policy.renames);
  add_run_failures(verdict, session);
  return result;
}

Comparison compare_programs(Session& session, const Project& project, ReferenceKind kind,
                            const std::string& reference) {
  auto failures = obstacles(project, session, session.probe_machine());
  Comparison comparison = failures.empty()
                              ? compare_in(session, project, kind)
                              : Comparison{.verdict = {.failures = std::move(failures)}};
  conclude_against(comparison.verdict, reference);
  return comparison;
}

void conclude_against(Verdict& verdict, const std::string& reference) {
  verdict.reference = reference;
  conclude(verdict);
  if (verdict.shard && verdict.benchmarks.empty() && verdict.failures.empty()) {
    verdict.verdict = Outcome::pass;
    verdict.headline = "This shard holds no benchmark.";
  }
}

std::vector<std::string> obstacles(const Project& project, const Session& session,
                                   const Fingerprint& machine) {
  std::vector<std::string> failures;
  // A filter may name a row that only the base has, to show that it is missing.
  const bool base_has_rows = chosen_count(session.base()) > 0;
  if (!base_has_rows && chosen_count(session.head()) == 0) {
    failures = session.head().failures;
  }
  for (const auto& failure : {missing_gpu(project, machine),
                              base_has_rows ? std::nullopt : empty_choice(project, session)}) {
    if (failure) {
      failures.push_back(*failure);
    }
  }
  return failures;
}

std::string own_command() {
  std::error_code ignored;
  const auto self = std::filesystem::read_symlink("/proc/self/exe", ignored);
  if (self.empty() ||
      std::filesystem::equivalent(self, find_program("gpugate").value_or(""), ignored)) {
    return "gpugate";
  }
  const std::string path = shown_path(self);
  return path.find('/') == std::string::npos ? "./" + path : path;
}

std::string shown_path(const std::filesystem::path& path) {
  const auto inside = std::filesystem::absolute(path).lexically_normal().lexically_relative(
      std::filesystem::current_path());
  return inside.empty() || *inside.begin() == ".." ? path : inside;
}

std::vector<std::string> carried_options(const MeasureOptions& options) {
  std::vector<std::string> words;
  for (const auto& [flag, value] : {std::pair("--config", options.config),
                                    {"--machine", options.machine},
                                    {"--device", options.device}}) {
    if (!value.empty()) {
      words.insert(words.end(), {flag, value});
    }
  }
  for (const auto& [flag, is_set] :
       {std::pair("--require-gpu", options.require_gpu), {"--full", options.full}}) {
    if (is_set) {
      words.emplace_back(flag);
    }
  }
  return words;
}

void add_reproduce_commands(Verdict& verdict, const std::vector<std::string>& command) {
  const std::string start = shell_join(command);
  for (auto& row : verdict.benchmarks) {
    if (row.verdict <= RowOutcome::waived) {
      row.reproduce = fmt::format("{} --filter {}", start, shell_quote(exact_filter({row.name})));
    }
  }
}

int deliver(const Verdict& verdict, const std::optional<History>& history,
            const std::filesystem::path& folder, const std::string& format) {
  // The files come first: a reader that closes our output, as head does, must not cost them.
  const auto written = folder.empty() ? WrittenReport{} : write_report(verdict, history, folder);
  std::cout << render(verdict, format, stdout_wants_color()) << std::flush;
  if (!folder.empty()) {
    if (!written.problem.empty()) {
      announce("warning: " + written.problem);
    }
    announce("report: " + shown_path(written.page.empty() ? folder / "summary.md" : written.page));
  }
  return exit_code_of(verdict.verdict);
}

void remove_report(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const char* name : {"verdict.json", "report.html", "summary.md", "junit.xml"}) {
    std::filesystem::remove(folder / name, ignored);
  }
  // Not every report has one, so a file of this name may be the user's.
  if (is_history_json(folder / "history.json")) {
    std::filesystem::remove(folder / "history.json", ignored);
  }
}

}  // namespace gpugate
