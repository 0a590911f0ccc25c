#include "check/drills.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "check/comparison.hpp"
#include "check/drill_list.hpp"
#include "check/run.hpp"
#include "evidence/explain.hpp"
#include "model/error.hpp"
#include "model/wording.hpp"
#include "outputs/verdict_json.hpp"
#include "storage/files.hpp"
#include "system/progress.hpp"

namespace gpugate {
namespace {

constexpr const char* drill_variable = "GPUGATE_DRILL";

std::string default_drill_program(const Config& config) {
  const auto folder = config.root / "build/bin";
  if (std::filesystem::is_directory(folder)) {
    for (const auto& file : list_folder(folder)) {
      if (file.string().ends_with("_drills")) {
        return file;
      }
    }
  }
  throw InputError(fmt::format("{} holds no program named *_drills; build one, or name another",
                               shown_path(folder)));
}

std::vector<Drill> drills_of(const Program& program, const Project& project) {
  Command command = command_of(program, project.effort.timeout);
  command.argv.emplace_back("--list-drills");
  const auto result = run_command(command);
  if (!result.ok()) {
    throw InputError("cannot list the drills: " + ending_sentence(program, result));
  }
  return parse_drills(result.out, program.argv.front());
}

// Healthy against healthy, over every row that the drills touch.
Drill unchanged_drill(const std::vector<Drill>& drills, int number) {
  std::string filter;
  for (const auto& drill : drills) {
    filter +=
        fmt::format("{}({})", filter.empty() ? "" : "|", drill.filter.empty() ? "." : drill.filter);
  }
  return {.name = fmt::format("unchanged-{}", number), .expected = Outcome::pass, .filter = filter};
}

// Each once, and the likeliest of a row first.
std::vector<std::string> causes_in(const Verdict& verdict) {
  std::vector<std::string> causes;
  for (const auto& row : verdict.benchmarks) {
    for (const auto& cause : row.causes) {
      if (std::ranges::count(causes, cause) == 0) {
        causes.push_back(cause);
      }
    }
  }
  return causes;
}

std::string row_lines(const Verdict& verdict) {
  std::string text;
  const auto worst = std::ranges::max_element(verdict.benchmarks, {}, &RowVerdict::change);
  for (const auto& row : verdict.benchmarks) {
    if (row.verdict > RowOutcome::inconclusive && (&row != &*worst || !row.change)) {
      continue;
    }
    text += fmt::format("    {} {}", printable(row.name), to_string(row.verdict));
    if (row.change && row.low && row.high) {
      text += fmt::format(" {} ({} to {})", change_text(*row.change), change_text(*row.low),
                          change_text(*row.high));
    }
    const bool needs_reason = row.verdict != RowOutcome::slower && !row.reason.empty();
    text += needs_reason ? fmt::format(": {}\n", printable(row.reason)) : "\n";
  }
  for (const auto* sentences : {&verdict.failures, &verdict.doubts}) {
    for (const auto& sentence : *sentences) {
      text += fmt::format("    {}\n", printable(sentence));
    }
  }
  return text;
}

// Prints how the drill went: `pass` where it went as it should, `inconclusive` where it was
// skipped.
Outcome report_drill(const Drill& drill, const Comparison& comparison, Seconds spent) {
  const Verdict& verdict = comparison.verdict;
  const bool healthy = drill.expected == Outcome::pass;
  const auto& rows = verdict.benchmarks;
  if (!rows.empty() &&
      std::ranges::count(rows, RowOutcome::skipped, &RowVerdict::verdict) == std::ssize(rows)) {
    std::cout << fmt::format("{:<8}{}: {}\n", "skipped", printable(drill.name),
                             printable(rows.front().reason));
    return Outcome::inconclusive;
  }
  const auto causes = causes_in(verdict);
  const bool right_cause =
      healthy ? causes.empty()
              : drill.cause.empty() || std::ranges::any_of(causes, [&](const std::string& cause) {
                  return cause.find(drill.cause) != std::string::npos;
                });
  // A broken healthy side, or a faulty one that will not even list its rows, proves nothing.
  const bool is_fair = errors_in(comparison.base).empty() && !comparison.head.processes.empty();
  const bool right_verdict = is_fair && verdict.verdict == drill.expected;
  const char* word =
      healthy ? (right_verdict ? "quiet" : "ALARM") : (right_verdict ? "caught" : "MISSED");
  std::cout << fmt::format("{:<8}{}: {}{} in {:.1f} s\n", word, printable(drill.name),
                           to_string(verdict.verdict),
                           right_verdict ? ""
                           : is_fair     ? fmt::format(", not {},", to_string(drill.expected))
                                         : ", but not by the fault,",
                           spent.count())
            << row_lines(verdict);
  for (const auto& cause : causes) {
    std::cout << fmt::format("    cause: {}\n", printable(cause));
  }
  if (!drill.cause.empty()) {
    std::cout << fmt::format("    the expected cause, \"{}\", was {}\n", printable(drill.cause),
                             right_cause ? "named" : "NOT named");
  }
  for (const auto& note :
       right_verdict&& right_cause ? std::vector<std::string>{} : verdict.notes) {
    std::cout << fmt::format("    note: {}\n", printable(note));
  }
  std::cout.flush();
  return right_verdict && right_cause ? Outcome::pass : Outcome::regression;
}

// Causes are named only for slower rows, so a quiet run would hide evidence that differs by chance.
void warn_of_unsteady_evidence(Comparison& comparison) {
  for (auto& row : comparison.verdict.benchmarks) {
    row.verdict = RowOutcome::slower;
  }
  explain(comparison.verdict, comparison.base, comparison.head);
  for (const auto& cause : causes_in(comparison.verdict)) {
    std::cout << fmt::format("    warning: the evidence differs by chance: {}\n", printable(cause));
  }
}

Outcome run_drill(const Project& project, Program program, const Drill& drill, bool has_fault,
                  const std::filesystem::path& out) {
  const auto started = std::chrono::steady_clock::now();
  std::string folder_name = drill.name;
  std::ranges::replace(folder_name, '/', '-');
  std::ranges::replace(folder_name, ':', '-');
  const auto kept = [&](const char* part) { return out.empty() ? out : out / folder_name / part; };
  program.quick = drill.filter;
  program.origin = "drill " + drill.name;
  const SidePlan base{"healthy", {}, {program}, kept("results/base")};
  if (has_fault) {
    program.env[drill_variable] = drill.name;
  }
  const SidePlan head{drill.name, {}, {program}, kept("results/head")};
  announce(
      fmt::format("{}{}{}", drill.name, drill.description.empty() ? "" : ": ", drill.description));
  Session session(project.host, base, head, project.scope, project.effort);
  Comparison comparison =
      compare_programs(session, project, ReferenceKind::results, "the healthy side");
  if (!out.empty()) {
    write_file(kept("verdict.json"), verdict_json(comparison.verdict));
  }
  const Outcome outcome =
      report_drill(drill, comparison, std::chrono::steady_clock::now() - started);
  if (!has_fault) {
    warn_of_unsteady_evidence(comparison);
  }
  return outcome;
}

}  // namespace

int run_drills(const DrillOptions& options) {
  unsetenv(drill_variable);
  Config config = config_or_defaults(options.measure.config);
  // The config's limits say how noisy a row may be; its exceptions must not excuse a fault.
  config.policy.waivers.clear();
  config.policy.renames.clear();
  config.policy.removals.clear();
  Project project = open_project(options.measure, config);
  project.checks_patterns = false;
  const Program program =
      program_from(options.program.empty() ? default_drill_program(config) : options.program);
  const CardTurn turn(project.host.card);
  const auto drills = choose_drills(drills_of(program, project), options.only);
  std::vector<Outcome> faulty;
  std::vector<Outcome> unchanged;
  for (const auto& drill : options.no_faults ? std::vector<Drill>{} : drills) {
    faulty.push_back(run_drill(project, program, drill, true, options.out));
  }
  for (int number = 1; number <= options.unchanged; ++number) {
    unchanged.push_back(
        run_drill(project, program, unchanged_drill(drills, number), false, options.out));
  }
  Outcome worst = Outcome::pass;
  for (const auto& [outcomes, noun, words] :
       {std::tuple(faulty, "drill", "caught as expected"), {unchanged, "unchanged run", "quiet"}}) {
    if (!outcomes.empty()) {
      worst = std::max(worst, std::ranges::max(outcomes));
      std::cout << fmt::format("{} of {} {}\n", std::ranges::count(outcomes, Outcome::pass),
                               count_text(outcomes.size(), noun), words);
    }
  }
  return exit_code_of(worst);
}

}  // namespace gpugate
