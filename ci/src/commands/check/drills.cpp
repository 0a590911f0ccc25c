#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <numeric>
#include <sstream>
#include <tuple>

#include "commands/check/commands.hpp"
#include "commands/check/publish.hpp"
#include "formats/stored/experiment_file.hpp"
#include "judge/judge.hpp"
#include "measure/machine/host.hpp"
#include "measure/measure.hpp"
#include "render/files/documents.hpp"
#include "render/render.hpp"
#include "render/wording/reason_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::commands {
namespace {

// A fault that a program switches on where GPUGATE_DRILL holds its name.
struct Drill {
  std::string name;  // with its argument, if it was given one: "extra_work:0.03"
  Outcome expected = Outcome::regression;
  std::string filter;  // of the rows that it touches
  std::string cause;   // text that a named cause must contain; may be empty
  std::string description;
  std::string counted_cause;  // takes the place of `cause` where hardware counters were read
};

constexpr const char* drill_variable = "GPUGATE_DRILL";

// The output of --list-drills has a drill's fields, with tabs between; the last is optional.
std::vector<Drill> parse_drills(const std::string& text, const std::string& program) {
  std::vector<Drill> drills;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.find('\t') == std::string::npos) {
      continue;
    }
    Drill& drill = drills.emplace_back();
    std::string expected;
    std::istringstream fields(line);
    for (auto* field : {&drill.name, &expected, &drill.filter, &drill.cause, &drill.description,
                        &drill.counted_cause}) {
      std::getline(fields, *field, '\t');
    }
    const auto outcome = value_named<Outcome>(expected);
    if (drill.name.empty() || !outcome) {
      throw InputError(
          fmt::format("{} --list-drills: \"{}\" does not start with a name and a verdict", program,
                      printable(line)));
    }
    drill.expected = *outcome;
  }
  if (drills.empty()) {
    throw InputError(fmt::format("{} lists no drill under --list-drills", program));
  }
  return drills;
}

std::vector<Drill> choose_drills(const std::vector<Drill>& drills,
                                 const std::vector<std::string>& wanted) {
  const auto bare = [](const std::string& name) { return name.substr(0, name.find(':')); };
  std::vector<Drill> chosen;
  for (const auto& name : wanted) {
    const auto found = std::ranges::find_if(
        drills, [&](const Drill& drill) { return bare(drill.name) == bare(name); });
    if (found == drills.end()) {
      std::vector<std::string> names;
      std::ranges::transform(drills, std::back_inserter(names), &Drill::name);
      throw InputError(fmt::format("--only: there is no drill \"{}\"; there are {}", name,
                                   list_text(names, names.size())));
    }
    chosen.emplace_back(*found).name = name;
  }
  return wanted.empty() ? drills : chosen;
}

std::string default_drill_program(const formats::Config& config) {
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

std::vector<Drill> drills_of(const workspace::Program& program, const Project& project) {
  Command command = workspace::command_of(program, project.plan.sampling.timeout);
  command.argv.emplace_back("--list-drills");
  const auto result = run_command(command);
  if (!result.ok()) {
    throw InputError("cannot list the drills: " + workspace::ending_sentence(program, result));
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

// Prints how the drill went: `pass` where it went as it should, `inconclusive` where it was
// skipped.
Outcome report_drill(const Drill& drill, const Experiment& experiment, const Verdict& verdict,
                     Seconds spent) {
  const bool healthy = drill.expected == Outcome::pass;
  const auto& rows = verdict.benchmarks;
  if (!rows.empty() &&
      std::ranges::count(rows, RowOutcome::skipped, &RowVerdict::verdict) == std::ssize(rows)) {
    std::cout << fmt::format("{:<8}{}: {}\n", "skipped", printable(drill.name),
                             printable(render::text_of(rows.front().reason)));
    return Outcome::inconclusive;
  }
  const auto causes = causes_in(verdict);
  const bool was_counted =
      std::ranges::any_of(experiment.head.evidence.traces,
                          [](const auto& row) { return !row.second.hardware.empty(); });
  const bool has_counted_cause = !drill.counted_cause.empty();
  const std::string& expected_cause =
      has_counted_cause && was_counted ? drill.counted_cause : drill.cause;
  const bool right_cause = healthy ? causes.empty()
                                   : expected_cause.empty() ||
                                         std::ranges::any_of(causes, [&](const std::string& cause) {
                                           return cause.find(expected_cause) != std::string::npos;
                                         });
  // A broken healthy side, or a faulty one that will not even list its rows, proves nothing.
  const bool is_fair =
      judge::errors_in(experiment.base).empty() && !experiment.head.processes.empty();
  const bool right_verdict = is_fair && verdict.verdict == drill.expected;
  const char* word =
      healthy ? (right_verdict ? "quiet" : "ALARM") : (right_verdict ? "caught" : "MISSED");
  std::cout << fmt::format("{:<8}{}: {}{} in {:.1f} s\n", word, printable(drill.name),
                           to_string(verdict.verdict),
                           right_verdict ? ""
                           : is_fair     ? fmt::format(", not {},", to_string(drill.expected))
                                         : ", but not by the fault,",
                           spent.count());
  if (!expected_cause.empty()) {
    std::cout << fmt::format("    the expected cause, \"{}\", was {}\n", printable(expected_cause),
                             right_cause ? "named" : "NOT named");
  }
  if (!healthy || !right_verdict || !right_cause) {
    std::cout << render::render(verdict, "brief") << '\n';
  }
  std::cout.flush();
  return right_verdict && right_cause ? Outcome::pass : Outcome::regression;
}

Outcome run_drill(measure::Plan plan, workspace::Program program, const Drill& drill,
                  bool has_fault, const std::filesystem::path& out) {
  const auto started = std::chrono::steady_clock::now();
  std::string folder_name = drill.name;
  std::ranges::replace(folder_name, '/', '-');
  std::ranges::replace(folder_name, ':', '-');
  measure::Reference& reference = plan.references.front();
  if (!out.empty()) {
    reference.keep_results_in(out / folder_name / "results");
  }
  program.quick = drill.filter;
  program.origin = "drill " + drill.name;
  reference.base = {"healthy", {}, {program}};
  if (has_fault) {
    program.env[drill_variable] = drill.name;
  }
  plan.head = {drill.name, {}, {program}};
  announce(
      fmt::format("{}{}{}", drill.name, drill.description.empty() ? "" : ": ", drill.description));
  const Experiments experiments = measure::measure(plan);
  const Verdict verdict = explained_verdict(experiments);
  if (!out.empty()) {
    formats::write_experiments(out / folder_name / "results", experiments);
    write_file(out / folder_name / "verdict.json", render::render(verdict, "json"));
  }
  return report_drill(drill, experiments.front(), verdict,
                      std::chrono::steady_clock::now() - started);
}

}  // namespace

int run_drills(const DrillOptions& options) {
  unsetenv(drill_variable);
  formats::Config config = config_or_defaults(options.measure.config);
  // The config's limits say how noisy a row may be; its exceptions must not excuse a fault.
  config.policy.waivers.clear();
  config.policy.renames.clear();
  config.policy.removals.clear();
  Project project = open_project(options.measure, config);
  project.plan.checks_patterns = false;
  project.plan.references.front().experiment.reference_kind = ReferenceKind::results;
  project.plan.references.front().experiment.reference = plain("the healthy side");
  const workspace::Program program = workspace::program_from(
      options.program.empty() ? default_drill_program(config) : options.program);
  const measure::CardLock lock(project.plan.host.card);
  const auto drills = choose_drills(drills_of(program, project), options.only);
  std::vector<Outcome> faulty;
  std::vector<Outcome> unchanged;
  for (const auto& drill : options.no_faults ? std::vector<Drill>{} : drills) {
    faulty.push_back(run_drill(project.plan, program, drill, true, options.out));
  }
  for (int number = 1; number <= options.unchanged; ++number) {
    unchanged.push_back(
        run_drill(project.plan, program, unchanged_drill(drills, number), false, options.out));
  }
  Outcome worst = Outcome::pass;
  for (const auto& [outcomes, noun, words] :
       {std::tuple(faulty, "drill", "caught as expected"), {unchanged, "unchanged run", "quiet"}}) {
    if (!outcomes.empty()) {
      worst = std::accumulate(outcomes.begin(), outcomes.end(), worst, worse_of);
      std::cout << fmt::format("{} of {} {}\n", std::ranges::count(outcomes, Outcome::pass),
                               count_text(outcomes.size(), noun), words);
    }
  }
  return exit_code_of(worst);
}

}  // namespace gpugate::commands
