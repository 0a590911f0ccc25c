#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "runner/session.hpp"
#include "verdict/judge.hpp"

namespace gpugate {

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
  std::optional<double> budget_seconds;
  std::optional<double> timeout_seconds;
};

// The config and the options, put together.
struct Project {
  MeasureOptions options;
  Config config;
  Host host;
  Scope scope;
  Effort effort;
  bool checks_patterns = true;  // false where the policy was written for other programs
};

// The named file, or else gpugate.yaml in the working folder or one above it.
std::optional<std::filesystem::path> find_config(const std::string& named);

// The defaults where there is no file.
Config config_or_defaults(const std::string& named);

// Throws `InputError` where there is no file, or it names no benchmark program.
Config required_config(const std::string& named);

Project open_project(const MeasureOptions& options, Config config);

std::vector<Program> programs_of(const Config& config);

// A path, or a command line such as "SIZE=4 ./bench --tiled". Throws `InputError` if there is no
// such program.
Program program_from(const std::string& text);

// The config's programs in the user's own tree.
SidePlan working_tree_plan(const Project& project, const std::filesystem::path& folder = {});

JudgeOptions judge_options(const Project& project, const Session& session);

// The failure of --require-gpu on this machine, if it fails.
std::optional<std::string> missing_gpu(const Project& project, const Fingerprint& machine);

// Why nothing was chosen, where the user's filter or quick set is the cause.
std::optional<std::string> empty_choice(const Project& project, const Session& session);

}  // namespace gpugate
