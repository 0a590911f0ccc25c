#include "verdict/merge.hpp"

#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "commands.hpp"
#include "outputs/formats.hpp"
#include "outputs/report.hpp"
#include "outputs/verdict_parts.hpp"

namespace gpugate::cli {
namespace {

struct MergeArguments {
  std::vector<std::string> paths;
  std::string out;
  std::string format = "text";
};

int run_merge(const MergeArguments& arguments) {
  const Verdict verdict = merge_verdicts(
      read_verdict_parts({arguments.paths.begin(), arguments.paths.end()}, arguments.out));
  if (!arguments.out.empty()) {
    const WrittenReport report = write_report(verdict, std::nullopt, arguments.out);
    if (!report.problem.empty()) {
      std::cerr << "gpugate: warning: " << report.problem << '\n';
    }
  }
  std::cout << render(verdict, arguments.format, stdout_wants_color());
  return exit_code_of(verdict.verdict);
}

}  // namespace

void add_merge(CLI::App& app, int& exit_code) {
  const auto arguments = std::make_shared<MergeArguments>();
  CLI::App* command = app.add_subcommand(
      "merge", "Join the verdicts of shards, or of several GPU models, into one");
  command->add_option("VERDICT", arguments->paths, "Verdict files, or folders to search for them")
      ->required();
  command
      ->add_option("--out", arguments->out,
                   "Write verdict.json, report.html, summary.md and junit.xml here")
      ->type_name("DIR");
  command->add_option("--format", arguments->format, "What to print")
      ->check(CLI::IsMember(verdict_format_names()))
      ->capture_default_str();
  command->footer(
      "A missing or doubled shard, a benchmark judged twice on one class of machine, and\n"
      "parts that measured different commits are broken.\n"
      "Exit: 0 pass, 1 regression, 2 bad input, 3 inconclusive, 4 broken.\n\n"
      "Examples:\n"
      "  gpugate merge shards/ --out build/report\n"
      "  gpugate merge h100/verdict.json h200/verdict.json --out both --format markdown");
  command->callback([arguments, &exit_code] { exit_code = run_merge(*arguments); });
}

}  // namespace gpugate::cli
