#include "commands/adoption/first_config.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"
#include "support/shell.hpp"

namespace gpugate::commands {
namespace {

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << text;
  return emitter.c_str();
}

std::string yaml_item(const std::string& text) { return "  - " + yaml_scalar(text) + "\n"; }

std::string build_line(const CMakeProject& project) {
  std::vector<std::string> words{"cmake", "--build", gate_build_folder};
  if (project.is_multi_config) {
    words.insert(words.end(), {"--config", "Release"});
  }
  // Named targets would fail in a base commit that lacks one, so they are named only at need.
  if (project.excludes_targets) {
    words.insert(words.end(), {"--target", "all"});
    for (const auto& benchmark : project.benchmarks) {
      words.push_back(benchmark.name);
    }
  }
  return shell_join(words) + R"( --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}")";
}

ConfigParts parts_for(const std::filesystem::path& root, const CMakeProject& project,
                      const std::vector<std::string>& configure) {
  ConfigParts parts{.build = {shell_join(configure), build_line(project)}};
  for (const auto& folder : project.test_folders) {
    const auto path = gate_build_folder + (folder == "." ? "" : "/" + folder);
    parts.tests.push_back(fmt::format("ctest --test-dir {}{} --output-on-failure --no-tests=error",
                                      shell_quote(path),
                                      project.is_multi_config ? " -C Release" : ""));
  }
  for (const auto& benchmark : project.benchmarks) {
    // CMake gives a full path for a program outside the build folder, but a base commit is built
    // in another checkout.
    const auto program = (root / gate_build_folder / benchmark.program).lexically_relative(root);
    parts.benchmarks.push_back({(program.has_parent_path() ? "" : "./") + program.string()});
  }
  return parts;
}

}  // namespace

std::string config_text(const ConfigParts& parts) {
  std::string text = "# How `gpugate check` builds, tests and measures this project.\nversion: 1\n";
  for (const auto& [key, lines] : {std::pair("build", parts.build), {"tests", parts.tests}}) {
    text += lines.empty() ? "" : fmt::format("\n{}:\n", key);
    for (const std::string& line : lines) {
      text += yaml_item(line);
    }
  }
  text += "\nbenchmarks:\n";
  for (const auto& words : parts.benchmarks) {
    YAML::Emitter command;
    command << YAML::Flow << words;
    text += fmt::format("  - command: {}\n", command.c_str());
  }
  return text;
}

void forget_cmake_options(const std::filesystem::path& root) {
  const auto cache = root / gate_build_folder / "CMakeCache.txt";
  const auto own_source = "CMAKE_HOME_DIRECTORY:INTERNAL=" + root.string() + "\n";
  if (std::filesystem::exists(cache) && read_file(cache).find(own_source) != std::string::npos) {
    std::filesystem::remove(cache);
  }
}

FirstConfig first_config(const std::filesystem::path& root,
                         const std::vector<std::string>& cmake_options) {
  const bool has_cmake = std::filesystem::exists(root / "CMakeLists.txt");
  const bool has_package = std::filesystem::exists(root / "pyproject.toml") ||
                           std::filesystem::exists(root / "setup.py");
  if (!has_cmake || (has_package && cmake_options.empty())) {
    if (auto config = python_config(root)) {
      return std::move(*config);
    }
  }
  if (!has_cmake) {
    throw InputError(root.string() +
                     ": there is no CMakeLists.txt, and no pytest test that takes the fixture "
                     "gpugate or benchmark. For another build system, write gpugate.yaml yourself, "
                     "with the keys build, tests and benchmarks");
  }
  announce("configuring the project with CMake");
  const auto build = root / gate_build_folder;
  write_file(build / ".gitignore", "*\n");
  std::vector<std::string> configure{
      "cmake", "-S", ".", "-B", gate_build_folder, "-DCMAKE_BUILD_TYPE=Release"};
  configure.insert(configure.end(), cmake_options.begin(), cmake_options.end());
  const auto project = inspect_cmake_project(root, build, configure);
  if (project.benchmarks.empty()) {
    throw InputError(root.string() +
                     ": no program links Google Benchmark, NVBench or gpugate::harness. If an "
                     "option turns the benchmarks on, give it last: gpugate init -- -DNAME=ON");
  }
  if (project.builds_gpugate) {
    // The gate is running, so neither side of a comparison need build it again.
    configure.emplace_back("-DGPUGATE_BUILD_GATE=OFF");
    try {
      inspect_cmake_project(root, build, configure);
    } catch (const InputError&) {
      configure.back() = "-DGPUGATE_BUILD_GATE=ON";  // the project uses gpugate::gpugate
    }
  }

  std::vector<std::string> names;
  for (const auto& benchmark : project.benchmarks) {
    names.push_back(benchmark.name);
  }
  return {.text = config_text(parts_for(root, project, configure)),
          .findings =
              fmt::format("{} ({}) and {}", count_text(names.size(), "benchmark program"),
                          list_text(names), project.test_folders.empty() ? "no tests" : "tests"),
          .uses_cuda = project.uses_cuda,
          .own_output = {fmt::format("/{}/", gate_build_folder)}};
}

}  // namespace gpugate::commands
