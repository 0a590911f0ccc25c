#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/config/config.hpp"
#include "measure/measure.hpp"
#include "support/time.hpp"

namespace gpugate::commands {

// What every measuring command takes. An option that is unset leaves the choice to the config.
struct MeasureOptions {
  std::string config;
  bool full = false;
  bool require_gpu = false;
  bool no_build = false;
  std::string filter;
  std::string shard;
  std::string machine;
  std::string device;
  std::optional<int> processes;
  std::optional<Seconds> budget;
  std::optional<Seconds> timeout;
};

// The config and the options, put together.
struct Project {
  MeasureOptions options;
  formats::Config config;
  measure::Plan plan;  // with one reference, and no sides yet
};

// The named file, or else gpugate.yaml in the working folder or one above it.
std::optional<std::filesystem::path> find_config(const std::string& named);

// The defaults where there is no file.
formats::Config config_or_defaults(const std::string& named);

// Throws `InputError` where there is no file, or it names no benchmark program.
formats::Config required_config(const std::string& named);

// The same file as a commit has it; nothing where it has none that can be read.
std::optional<formats::Config> config_at(const std::string& commit, const formats::Config& config);

// Throws `InputError` for a bad filter, shard or card.
Project open_project(const MeasureOptions& options, formats::Config config);

// The config's programs in the user's own tree.
workspace::BuiltSide working_tree_side(const formats::Config& config);

// Builds the user's tree, unless --no-build says that it is built. Returns what failed.
Reasons build_project(const Project& project);

// The same, and then runs its tests. `head` learns of the build.
Reasons build_and_test(const Project& project, workspace::BuiltSide& head);

// The start of a command line that repeats this one's project, card and set: "gpugate check
// --full".
std::vector<std::string> command_like(std::vector<std::string> words,
                                      const MeasureOptions& options);

}  // namespace gpugate::commands
