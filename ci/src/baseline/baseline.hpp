#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"

namespace gpugate {

// Every function here throws `InputError`, naming the file and the cause.

Side read_baseline(const std::filesystem::path& file);

struct BaselineSearch {
  std::optional<std::filesystem::path> file;
  std::string why_not;  // without a file: a sentence that names the near misses
};

// Looks for the baseline of this machine's class. The folder need not exist.
BaselineSearch find_baseline(const std::filesystem::path& folder, const Fingerprint& machine);

bool holds_gpu_baseline(const std::filesystem::path& folder);

// A table of the folder's baselines, for the terminal.
std::string list_baselines(const std::filesystem::path& folder);

// Why the run must not become a baseline, a sentence each: it is broken, disturbed or unoptimised.
std::vector<std::string> baseline_refusals(const Side& run);

struct RecordedBaseline {
  std::filesystem::path file;
  std::string moves;  // lines for the terminal: what was written, and what moved
};

// Stores `run` in `folder` as the baseline of its machine class, whole or not at all. Throws where
// `baseline_refusals` has any, and where the file that it would replace cannot be read.
// With `chosen`, only the rows that it takes are replaced, added or dropped; the others stay.
RecordedBaseline record_baseline(const std::filesystem::path& folder, const Side& run,
                                 const std::function<bool(const std::string& name)>& chosen = {});

}  // namespace gpugate
