#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpugate::commands {

// Apart from the user's own build, which may be a debug one.
inline constexpr const char* gate_build_folder = "build/gpugate";

struct FirstConfig {
  std::string text;      // of gpugate.yaml
  std::string findings;  // "1 benchmark program (sum_bench), and tests"
  bool uses_cuda = false;
  std::vector<std::string> own_output;  // .gitignore patterns for what it leaves among the sources
};

struct ConfigParts {
  std::vector<std::string> build;
  std::vector<std::string> tests;
  std::vector<std::vector<std::string>> benchmarks;  // each a command
};

std::string config_text(const ConfigParts& parts);

// CMake remembers the options of an earlier try. A config that leaned on those would work here and
// in no other checkout.
void forget_cmake_options(const std::filesystem::path& root);

// Words a config for the project in `root`: for its pytest benchmarks, unless it has none or CMake
// is given options. A CMake project is configured for that, in a build folder of the gate's own.
// Throws an `InputError` where it does not configure or has no benchmark.
FirstConfig first_config(const std::filesystem::path& root,
                         const std::vector<std::string>& cmake_options);

}  // namespace gpugate::commands
