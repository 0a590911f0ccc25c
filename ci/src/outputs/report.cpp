#include "outputs/report.hpp"

#include <fmt/format.h>

#include <chrono>
#include <system_error>

#include "model/error.hpp"
#include "outputs/formats.hpp"
#include "outputs/history_json.hpp"
#include "outputs/python.hpp"
#include "outputs/verdict_json.hpp"
#include "storage/files.hpp"
#include "system/subprocess.hpp"
#include "system/temporary_folder.hpp"

namespace gpugate {
namespace {

constexpr std::string_view page_name = "report.html";

// Each plot names its maker in its first bytes. Other files in the folder are not ours to remove.
void remove_old_plots(const std::filesystem::path& folder) {
  constexpr std::size_t metadata_bytes = 2048;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "plots", no_folder)) {
    const std::filesystem::path& file = entry.path();
    if (entry.is_regular_file() && (file.extension() == ".svg" || file.extension() == ".png") &&
        read_file(file).substr(0, metadata_bytes).find("gpugate_report") != std::string::npos) {
      std::filesystem::remove(file);
    }
  }
}

// The files must have been checked: the package trusts their form.
std::filesystem::path run_report_package(const std::filesystem::path& verdict_file,
                                         const std::filesystem::path& history_file,
                                         const std::filesystem::path& folder) {
  // Unlike `python -m`, this imports nothing from the current folder, which holds the code on test.
  constexpr const char* start =
      "import sys; sys.path = [sys.argv.pop(1)] + [p for p in sys.path if p]; "
      "from gpugate_report.cli import main; sys.exit(main())";
  const std::string python = find_report_python();
  Command command{
      .argv = {python, "-B", "-c", start, find_report_package(), "--out=" + folder.string()},
      // A pool of BLAS threads only slows NumPy's import, and a notebook's backend may be absent.
      .env = {{"OPENBLAS_NUM_THREADS", "1"}, {"MPLBACKEND", "agg"}},
      .output = ChildOutput::merged,
      .timeout = std::chrono::minutes(10)};
  if (!verdict_file.empty()) {
    command.argv.push_back("--verdict=" + verdict_file.string());
  }
  if (!history_file.empty()) {
    command.argv.push_back("--history=" + history_file.string());
  }
  remove_old_plots(folder);
  if (const CommandResult result = run_command(command); !result.ok()) {
    throw InputError(fmt::format("{}: could not be drawn; {} {}:\n{}",
                                 (folder / page_name).string(), python, describe_ending(result),
                                 last_lines(result.out, 8)));
  }
  return folder / page_name;
}

WrittenReport try_to_draw(const std::filesystem::path& verdict_file,
                          const std::filesystem::path& history_file,
                          const std::filesystem::path& folder) {
  try {
    return {.page = run_report_package(verdict_file, history_file, folder)};
  } catch (const InputError& error) {
    remove_old_plots(folder);
    return {.problem = fmt::format("{} was not written: {}", page_name, error.what())};
  }
}

}  // namespace

WrittenReport write_report(const Verdict& verdict, const std::optional<History>& history,
                           const std::filesystem::path& folder) {
  std::error_code no_page;
  std::filesystem::remove(folder / page_name, no_page);
  write_file(folder / "verdict.json", render(verdict, "json"));
  write_file(folder / "summary.md", render(verdict, "markdown"));
  write_file(folder / "junit.xml", render(verdict, "junit"));
  if (history) {
    write_file(folder / "history.json", history_json(*history));
  }
  return try_to_draw(folder / "verdict.json", history ? folder / "history.json" : "", folder);
}

WrittenReport write_history_report(const History& history, const std::filesystem::path& folder) {
  std::error_code no_page;
  std::filesystem::remove(folder / page_name, no_page);
  write_file(folder / "history.json", history_json(history));
  return try_to_draw({}, folder / "history.json", folder);
}

std::filesystem::path draw_page(const std::filesystem::path& verdict_file,
                                const std::filesystem::path& history_file,
                                const std::filesystem::path& folder) {
  // Written again as UTF-8 with every field, whatever saved them, and even if they were pipes.
  const TemporaryFolder copies;
  std::filesystem::path verdict_copy;
  std::filesystem::path history_copy;
  if (!verdict_file.empty()) {
    verdict_copy = copies.path() / "verdict.json";
    write_file(verdict_copy, verdict_json(read_verdict(verdict_file)));
  }
  if (!history_file.empty()) {
    history_copy = copies.path() / "history.json";
    write_file(history_copy, history_json(read_history_json(history_file)));
  }
  return run_report_package(verdict_copy, history_copy, folder);
}

}  // namespace gpugate
