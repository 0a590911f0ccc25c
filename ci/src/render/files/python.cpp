#include <fmt/format.h>
#include <chrono>
#include <sstream>
#include <string_view>
#include <vector>

#include "render/files/report.hpp"
#include "support/error.hpp"
#include "support/installation.hpp"
#include "support/subprocess.hpp"

namespace gpugate::render {
namespace {

constexpr std::string_view python_install_advice =
    "install them with \"apt install python3-matplotlib python3-jinja2\" or \"pip install "
    "matplotlib jinja2\", or set GPUGATE_PYTHON to a Python 3.10 or later that has them";

// Looks for the libraries without importing them, which would take a second.
bool has_report_libraries(const std::string& python) {
  constexpr const char* probe =
      "import sys; sys.path = [p for p in sys.path if p]; from importlib.util import find_spec; "
      "sys.exit(not (sys.version_info >= (3, 10) and find_spec('matplotlib') and "
      "find_spec('jinja2')))";
  return run_command({.argv = {python, "-c", probe}, .timeout = std::chrono::seconds(30)}).ok();
}

std::vector<std::filesystem::path> python_candidates() {
  // In a build tree the package is a link to the checkout's reports/. Where pip installed gpugate,
  // it put the libraries into the Python beside it.
  std::vector candidates{find_report_package().parent_path() / ".venv/bin/python",
                         installation_prefix() / "bin/python3"};
  std::istringstream folders(environment_value("PATH").value_or("") + ":/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty()) {
      candidates.push_back(std::filesystem::path(folder) / "python3");
    }
  }
  return candidates;
}

}  // namespace

std::filesystem::path find_report_package() {
  const std::filesystem::path prefix = installation_prefix();
  const std::filesystem::path installed = prefix / "share/gpugate/python";
  // A checkout that was moved with its build folder has lost the link.
  for (const std::filesystem::path& folder : {installed, prefix.parent_path() / "reports"}) {
    if (std::filesystem::exists(folder / "gpugate_report")) {
      return std::filesystem::canonical(folder);
    }
  }
  throw InputError(fmt::format(
      "{}: the package that draws reports is missing; install gpugate with \"cmake --install\" "
      "rather than copying the program",
      (installed / "gpugate_report").string()));
}

std::string find_report_python() {
  if (const std::string chosen = environment_value("GPUGATE_PYTHON").value_or("");
      !chosen.empty()) {
    if (has_report_libraries(chosen)) {
      return chosen;
    }
    throw InputError(fmt::format(
        "the page and its plots need matplotlib and Jinja2, and GPUGATE_PYTHON={} {}; {}", chosen,
        find_program(chosen) ? "lacks them" : "is no program", python_install_advice));
  }
  for (const std::filesystem::path& python : python_candidates()) {
    if (find_program(python) && has_report_libraries(python)) {
      return python;
    }
  }
  throw InputError(
      fmt::format("the page and its plots need matplotlib and Jinja2, and no python3 has them; {}",
                  python_install_advice));
}

}  // namespace gpugate::render
