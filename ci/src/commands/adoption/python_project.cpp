#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cstddef>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "commands/adoption/first_config.hpp"
#include "formats/config/config.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/shell.hpp"
#include "support/subprocess.hpp"
#include "workspace/own_python.hpp"

namespace gpugate::commands {
namespace {

struct PythonFiles {
  std::set<std::filesystem::path> with_benchmarks;  // from the root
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

struct PythonFunction {
  std::filesystem::path file;
  std::string name;
  std::set<std::string> words;  // of its parameters
};

// The file's tests and fixtures.
void add_functions(std::vector<PythonFunction>& functions, const std::filesystem::path& file,
                   const std::string& text) {
  for (std::size_t at = text.find("def "); at != text.npos; at = text.find("def ", at + 1)) {
    const std::size_t reach = std::min<std::size_t>(at, 100);  // back to its decorator
    const std::string before = text.substr(at - reach, reach);
    const std::size_t open = std::min(text.find('(', at), text.size());
    PythonFunction function{file, text.substr(at + 4, open - at - 4)};
    if (function.name.starts_with("test") || before.find("fixture") != before.npos) {
      boost::split(function.words, text.substr(open, text.find(')', open) - open),
                   !boost::is_alnum() && !boost::is_any_of("_"));
      functions.push_back(std::move(function));
    }
  }
}

bool has_gpu_code(const std::string& text) {
  const auto signs = {"import triton", "from triton", "import cupy", "from cupy",
                      "import pycuda", "import warp", "import cuda", "from cuda",
                      ".cuda",         "\"cuda",      "'cuda"};
  return std::ranges::any_of(signs, [&](const char* sign) { return text.find(sign) != text.npos; });
}

PythonFiles survey_python(const std::filesystem::path& root) {
  PythonFiles found;
  std::vector<PythonFunction> functions;
  using Walk = std::filesystem::recursive_directory_iterator;
  for (Walk entry(root, std::filesystem::directory_options::skip_permission_denied);
       entry != Walk(); ++entry) {
    if (entry->is_directory() && holds_no_source(entry->path())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && entry->path().extension() == ".py") {
      const std::string text = read_file(entry->path());
      found.uses_gpu = found.uses_gpu || has_gpu_code(text);
      add_functions(functions, entry->path().lexically_relative(root), text);
    }
  }
  std::set<std::string> timers{"gpugate", "benchmark"};
  const auto takes_timer = [&](const PythonFunction& function) {
    return std::ranges::find_first_of(function.words, timers) != function.words.end();
  };
  for (const PythonFunction& function : functions) {
    if (!function.name.starts_with("test") && takes_timer(function)) {
      timers.insert(function.name);  // a fixture that wraps one
    }
  }
  for (const PythonFunction& function : functions) {
    if (function.name.starts_with("test") && takes_timer(function)) {
      found.with_benchmarks.insert(function.file);
    } else if (function.name.starts_with("test") && has_pytests_name(function.file)) {
      found.has_other_tests = true;
    }
  }
  return found;
}

// A whole top folder, so that a new file needs no edit. pytest finds no file there by another name.
std::vector<std::string> pytest_operands(const std::set<std::filesystem::path>& files) {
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

bool pyproject_holds(const std::filesystem::path& root, const std::array<const char*, 2>& words) {
  const auto file = root / "pyproject.toml";
  const std::string text = std::filesystem::exists(file) ? read_text(file) : "";
  return std::ranges::any_of(words, [&](auto word) { return text.find(word) != text.npos; });
}

// The first that works here. Without isolation a build needs no network, and sees PyTorch.
std::string install_line(const std::filesystem::path& root) {
  const std::string pip = "python3 -m pip install --quiet --disable-pip-version-check --no-deps";
  // These two would reconfigure the build folder that the user's own installation depends on.
  const std::string project = pyproject_holds(root, {"mesonpy", "scikit_build_core"})
                                  ? " --config-settings=build-dir=.gpugate/python/build -e ."
                                  : " -e .";
  const std::array<std::string, 3> lines{pip + " --no-build-isolation" + project, pip + project,
                                         "uv pip install --quiet --no-deps" + project};
  const workspace::OwnPython python({.root = root, .build = {lines.front()}});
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
  throw InputError(fmt::format("{}: neither pip nor uv could install the project:\n{}",
                               root.string(), last_lines(problem, 30)));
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
  if (std::filesystem::exists(root / "setup.py") ||
      pyproject_holds(root, {"[build-system]", "[project]"})) {
    parts.build.push_back(install_line(root));
  }
  if (files.has_other_tests) {
    parts.tests.emplace_back("python3 -m pytest -q --gpugate-untimed");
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
