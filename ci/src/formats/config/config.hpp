#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/policy.hpp"
#include "model/reason.hpp"

namespace gpugate::formats {

inline constexpr std::string_view default_config_name = "gpugate.yaml";

enum class ProgramKind : std::uint8_t { program, google_benchmark, nvbench, pytest };

constexpr Names<ProgramKind, 4> names_of(ProgramKind /*any*/) {
  using enum ProgramKind;
  return {{{program, "program"},
           {google_benchmark, "google_benchmark"},
           {nvbench, "nvbench"},
           {pytest, "pytest"}}};
}

struct BenchmarkProgram {
  std::vector<std::string> command;  // the program and its arguments as written; never empty
  std::string quick;                 // a Google Benchmark filter; empty takes every row
  std::map<std::string, std::string> env;
  std::string origin;               // "gpugate.yaml:7", for messages
  std::string name;                 // may be empty; no two entries share one
  std::optional<ProgramKind> kind;  // unset, the gate finds it out
};

// "TILE=#9f3c build/bench --cold": what tells unnamed entries of one program apart.
std::string command_line_of(const BenchmarkProgram& program);

// Folders are joined to `root` already. Commands are as written, and run in `root` or in the same
// folder of another checkout.
struct Config {
  std::filesystem::path file;
  std::filesystem::path root;      // the file's folder, absolute
  std::vector<std::string> build;  // shell commands
  std::vector<std::string> tests;  // shell commands
  std::vector<BenchmarkProgram> benchmarks;
  std::vector<std::filesystem::path> share;  // ignored files that a base needs; relative to `root`
  std::filesystem::path baselines;           // root/baselines unless set
  std::filesystem::path history;             // root/.gpugate/history unless set
  std::filesystem::path report;              // root/build/report unless set
  std::string machine;                       // empty unless the operator names it
  int processes = 10;                        // a side, in the first round
  std::optional<std::chrono::duration<double>> budget;   // for all the measuring
  std::optional<std::chrono::duration<double>> timeout;  // for a row that does not end
  bool turns = true;                                     // turn by turn, where both sides can
  bool rebuild_baseline = true;  // so that its commit, not its stored numbers, is the reference
  Policy policy;
};

// Throws `InputError` with the file and the line. Every key is optional.
Config read_config(const std::filesystem::path& file);

// The same for the text of `file`, which need not exist.
Config parse_config(const std::string& text, const std::filesystem::path& file);

// How the head's config differs from the base's, in all that can bear on the verdict.
Reasons config_changes(const Config& base, const Config& head);

}  // namespace gpugate::formats
