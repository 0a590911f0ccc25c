#include "commands/adoption/python_project.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "formats/config/config.hpp"
#include "measure/own_python.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/shell.hpp"
#include "support/subprocess.hpp"

namespace gpugate::commands {
namespace {

struct PythonFiles {
  std::vector<std::filesystem::path> with_benchmarks;  // from the root
  bool has_other_tests = false;
  bool uses_gpu = false;
};

bool holds_no_source(const std::filesystem::path& folder) {
  const std::string name = folder.filename();
  return name.starts_with('.') || name == "build" || name == "dist" || name == "node_modules" ||
         std::ranges::any_of(std::array{"pyvenv.cfg", "conda-meta", ".git"}, [&](const char* mark) {
           return std::filesystem::exists(folder / mark);
         });
}

bool has_pytests_name(const std::filesystem::path& file) {
  return file.stem().string().starts_with("test_") || file.stem().string().ends_with("_test");
}

void survey_python_file(PythonFiles& found, const std::filesystem::path& root,
                        const std::filesystem::path& file) {
  static const std::regex gpu_import(
      R"(^\s*(import|from)\s+(triton|cupy|numba\.cuda|pycuda|warp|cuda)\b|["'.]cuda["'.(:])");
  static const std::regex takes_fixture(R"([(,]\s*(gpugate|benchmark)\s*[,):])");
  constexpr std::size_t longest_line = 1000;  // std::regex overflows on long ones
  const std::string text = read_file(root / file);
  bool has_benchmark = false;
  bool has_other_test = false;
  std::istringstream lines(text);
  std::string signature;
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), longest_line));
    found.uses_gpu = found.uses_gpu || std::regex_search(line, gpu_import);
    if (!signature.empty() || line.find("def test") != std::string::npos) {
      signature += line;
    }
    if (signature.find(')') != std::string::npos || signature.size() > longest_line) {
      (std::regex_search(signature, takes_fixture) ? has_benchmark : has_other_test) = true;
      signature.clear();
    }
  }
  if (has_benchmark) {
    found.with_benchmarks.push_back(file);
  }
  found.has_other_tests |= has_other_test && has_pytests_name(file);
}

PythonFiles survey_python(const std::filesystem::path& root) {
  PythonFiles found;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(root, std::filesystem::directory_options::skip_permission_denied);
       entry != Walk(); ++entry) {
    if (entry->is_directory() && holds_no_source(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && entry->path().extension() == ".py") {
      survey_python_file(found, root, entry->path().lexically_relative(root));
    }
  }
  std::ranges::sort(found.with_benchmarks);
  return found;
}

// A whole top folder, so that a new file needs no edit. pytest finds no file there by another name.
std::vector<std::string> pytest_operands(const std::vector<std::filesystem::path>& files) {
  const bool are_all_found = std::ranges::all_of(files, has_pytests_name);
  std::vector<std::string> operands;
  for (const auto& file : files) {
    const std::string top = file.has_parent_path() ? file.begin()->string() : ".";
    operands.push_back(are_all_found ? top : file.string());
  }
  operands.erase(std::unique(operands.begin(), operands.end()), operands.end());
  if (std::ranges::count(operands, ".") > 0) {
    return {"."};
  }
  for (std::string& operand : operands) {
    operand.insert(0, operand.starts_with('-') ? "./" : "");
  }
  return operands;
}

bool is_installable(const std::filesystem::path& root) {
  const auto file = root / "pyproject.toml";
  const std::string text = std::filesystem::exists(file) ? read_text(file) : "";
  return std::filesystem::exists(root / "setup.py") ||
         text.find("[build-system]") != std::string::npos ||
         text.find("[project]") != std::string::npos;
}

// The first that works here. Without isolation a build needs no network, and sees PyTorch.
std::string install_line(const std::filesystem::path& root) {
  const std::string pip = "python3 -m pip install --quiet --disable-pip-version-check --no-deps";
  const std::array<std::string, 3> lines{pip + " --no-build-isolation -e .", pip + " -e .",
                                         "uv pip install --quiet --no-deps -e ."};
  const measure::OwnPython python({.root = root, .build = {lines.front()}});
  if (const auto problem = python.make()) {
    throw InputError(*problem);
  }
  std::string problem;
  for (const std::string& line : lines) {
    const auto result = run_command({.argv = through_shell(line),
                                     .env = python.inside(Environment{}),
                                     .cwd = root,
                                     .output = ChildOutput::merged});
    if (result.ok()) {
      return line;
    }
    problem = line.starts_with(pip) ? result.out : problem;
  }
  throw InputError(fmt::format("{}: pip could not install the project:\n{}", root.string(),
                               last_lines(problem, 30)));
}

}  // namespace

std::optional<FirstConfig> python_config(const std::filesystem::path& root) {
  const PythonFiles files = survey_python(root);
  if (files.with_benchmarks.empty()) {
    return std::nullopt;
  }
  ConfigParts parts{.benchmarks = {{"python3", "-m", "pytest"}}};
  std::ranges::copy(pytest_operands(files.with_benchmarks),
                    std::back_inserter(parts.benchmarks.front()));
  if (is_installable(root)) {
    parts.build.push_back(install_line(root));
  }
  if (files.has_other_tests) {
    parts.tests.emplace_back("python3 -m pytest -q -m 'not gpugate'");
  }
  return FirstConfig{
      .text = config_text(parts),
      .findings = fmt::format("{} with benchmarks for pytest and {}",
                              count_text(files.with_benchmarks.size(), "file"),
                              files.has_other_tests ? "other tests" : "no other tests"),
      .uses_cuda = files.uses_gpu,
      .own_output = {"__pycache__/", "*.egg-info/"}};
}

}  // namespace gpugate::commands
