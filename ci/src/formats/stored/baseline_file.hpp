#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "model/results.hpp"

namespace gpugate::formats {

std::string baseline_to_text(const Side& baseline);

// Both throw `InputError`, naming the file and the cause.
Side read_baseline(const std::filesystem::path& file);
Side baseline_from_json(const nlohmann::json& document, const std::string& source);

// Every function here throws `InputError`, naming the file and the cause. The folder need not
// exist.

struct BaselineEntry {
  std::filesystem::path file;
  Side baseline;
  Fingerprint machine;
  std::string problem;  // why it cannot be read
};

std::vector<BaselineEntry> read_baseline_folder(const std::filesystem::path& folder);

// The baseline of this machine's class.
std::optional<std::filesystem::path> find_baseline(const std::filesystem::path& folder,
                                                   const Fingerprint& machine);

bool holds_gpu_baseline(const std::filesystem::path& folder);

}  // namespace gpugate::formats
