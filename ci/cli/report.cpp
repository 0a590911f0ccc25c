#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include "commands.hpp"
#include "formats/stored/verdict_json.hpp"
#include "render/files/report.hpp"
#include "support/error.hpp"

namespace gpugate::cli {
namespace {

struct ReportOptions {
  std::string verdict;
  std::string history;
  std::string out;
};

}  // namespace

void add_report(CLI::App& app, int& exit_code) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App* command =
      app.add_subcommand("report", "Draw a verdict as one HTML page, and its plots");
  command->add_option("VERDICT", options->verdict, "A verdict's JSON")
      ->type_name("FILE")
      ->required();
  command->add_option("--out", options->out, "Where report.html and plots/ go")
      ->type_name("DIR")
      ->required();
  command->add_option("--history", options->history, "A history's JSON, to add its trends")
      ->type_name("FILE");
  command->footer(R"(Exits 0 once the page is written, whatever the verdict.
It needs Python with matplotlib and Jinja2; GPUGATE_PYTHON chooses the interpreter.

Examples:
  gpugate compare base/ head/ --format json > verdict.json
  gpugate report verdict.json --out report

  gpugate history commits/ --format json > history.json
  gpugate report verdict.json --history history.json --out report)");
  command->callback([options, &exit_code] {
    if (options->verdict.empty() || options->out.empty()) {
      throw InputError("report: VERDICT and --out must each name a path");
    }
    const Verdict verdict = formats::read_verdict(options->verdict);
    const auto history = options->history.empty()
                             ? std::nullopt
                             : std::optional(formats::read_history_json(options->history));
    std::cout << render::draw_page(verdict, history, options->out).string() << '\n';
    exit_code = 0;
  });
}

}  // namespace gpugate::cli
