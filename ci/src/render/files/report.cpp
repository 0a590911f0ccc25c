#include "render/files/report.hpp"

#include <fmt/format.h>
#include <chrono>
#include <system_error>

#include "render/files/documents.hpp"
#include "render/render.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"

namespace gpugate::render {
namespace {

WrittenReport try_to_draw(const std::optional<Verdict>& verdict,
                          const std::optional<History>& history,
                          const std::filesystem::path& folder) {
  try {
    return {.page = draw_page(verdict, history, folder)};
  } catch (const InputError& error) {
    remove_old_plots(folder);
    return {.problem = fmt::format("{} was not written: {}", page_name, error.what())};
  }
}

}  // namespace

std::filesystem::path draw_page(const std::optional<Verdict>& verdict,
                                const std::optional<History>& history,
                                const std::filesystem::path& folder) {
  // Unlike `python -m`, this imports nothing from the current folder, which holds the code on test.
  constexpr const char* start =
      "import sys; sys.path = [sys.argv.pop(1)] + [p for p in sys.path if p]; "
      "from gpugate_report.cli import main; sys.exit(main())";
  require_own_files(folder, {page_name});
  const std::string python = find_report_python();
  Command command{
      .argv = {python, "-B", "-c", start, find_report_package(), "--out=" + folder.string()},
      // A pool of BLAS threads only slows NumPy's import, and a notebook's backend may be absent.
      .env = {{"OPENBLAS_NUM_THREADS", "1"}, {"MPLBACKEND", "agg"}},
      .output = ChildOutput::merged,
      .timeout = std::chrono::minutes(10)};
  const TemporaryFolder data;
  const auto pass = [&](const char* name, const std::string& text) {
    write_file(data.path() / name, text);
    command.argv.push_back(fmt::format("--{}={}", name, (data.path() / name).string()));
  };
  if (verdict) {
    pass("verdict", verdict_page_data(*verdict));
  }
  if (history) {
    pass("history", history_page_data(*history));
  }
  remove_old_plots(folder);
  if (const CommandResult result = run_command(command); !result.ok()) {
    throw InputError(fmt::format("{}: could not be drawn; {} {}:\n{}",
                                 (folder / page_name).string(), python, describe_ending(result),
                                 last_lines(result.out, 8)));
  }
  return folder / page_name;
}

WrittenReport write_report(const Verdict& verdict, const std::optional<History>& history,
                           const std::filesystem::path& folder) {
  require_own_files(folder);
  if (history) {
    require_own_files(folder, {"history.json"});
  }
  std::error_code no_page;
  std::filesystem::remove(folder / page_name, no_page);
  write_file(folder / "verdict.json", render(verdict, "json"));
  write_file(folder / "summary.md", render(verdict, "markdown"));
  write_file(folder / "junit.xml", render(verdict, "junit"));
  if (history) {
    write_file(folder / "history.json", history_json(*history));
  }
  return try_to_draw(verdict, history, folder);
}

WrittenReport write_history_report(const History& history, const std::filesystem::path& folder) {
  require_own_files(folder, {page_name, "history.json"});
  std::error_code no_page;
  std::filesystem::remove(folder / page_name, no_page);
  write_file(folder / "history.json", history_json(history));
  return try_to_draw(std::nullopt, history, folder);
}

}  // namespace gpugate::render
