#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "commands/check/project.hpp"
#include "model/results.hpp"

namespace gpugate::commands {

struct RecordOptions {
  MeasureOptions measure;
  std::vector<std::string> from;  // results to store; none to measure now
  std::string baselines;          // empty for the config's folder
};

// Returns the exit code: 4 for a broken run, 3 for a disturbed one, 2 for any other refusal.
int run_record(const RecordOptions& options);

// Why the run must not become a baseline, a sentence each: it is broken, disturbed or unoptimised.
std::vector<std::string> baseline_refusals(const Side& run);

struct RecordedBaseline {
  std::filesystem::path file;
  std::string moves;  // lines for the terminal: what was written, and what moved
};

// Which stored rows a run replaces, adds or drops. The others stay.
struct Update {
  std::function<bool(const std::string& name)> covers;  // unset, all
  // The user chose the rows, so the others must have been recorded on the same set-up.
  bool is_filtered = false;
};

// Stores `run` in `folder` as the baseline of its machine class, whole or not at all. Throws
// `InputError` where `baseline_refusals` has any, and where the file that it would replace cannot
// be read.
RecordedBaseline record_baseline(const std::filesystem::path& folder, const Side& run,
                                 const Update& update = {});

}  // namespace gpugate::commands
