#include "formats/stored/baseline_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/evidence/evidence.hpp"
#include "formats/json/json.hpp"
#include "formats/stored/stored_runs.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

constexpr int baseline_version = 1;

}  // namespace

std::string baseline_to_text(const Side& baseline) {
  nlohmann::json document{{"format", "gpugate-baseline"},
                          {"version", baseline_version},
                          {"machine", machine_class(machine_of(baseline.processes))},
                          {"runs", runs_to_json(baseline.processes)}};
  Evidence evidence = baseline.evidence;
  // Baselines are committed, and a tool's complaint may hold the recording machine's paths.
  std::erase_if(evidence.gaps,
                [](const std::string& gap) { return gap.find('/') != std::string::npos; });
  if (!is_empty(evidence)) {
    document["evidence"] = evidence_to_json(evidence, EvidenceForm::compact);
  }
  return dump_json(document);
}

Side baseline_from_json(const nlohmann::json& document, const std::string& source) {
  Side side{
      .label = source,
      .is_baseline = true,
      .processes = read_stored_runs(document, "baseline", baseline_version, printable(source))};
  if (document.contains("evidence")) {
    side.evidence = evidence_from_json(document.at("evidence"), source);
  }
  return side;
}

Side read_baseline(const std::filesystem::path& file) {
  return baseline_from_json(read_json(file), file.string());
}

std::vector<BaselineEntry> read_baseline_folder(const std::filesystem::path& folder) {
  std::vector<BaselineEntry> entries;
  if (!std::filesystem::exists(folder)) {
    return entries;
  }
  for (const std::filesystem::path& file : list_folder(folder)) {
    if (file.extension() != ".json") {
      continue;
    }
    BaselineEntry& entry = entries.emplace_back();
    entry.file = file;
    try {
      entry.baseline = read_baseline(file);
      entry.machine = machine_of(entry.baseline.processes);
    } catch (const InputError& error) {
      entry.problem = error.what();
    }
  }
  return entries;
}

bool holds_gpu_baseline(const std::filesystem::path& folder) {
  return std::ranges::any_of(read_baseline_folder(folder), has_gpu, &BaselineEntry::machine);
}

std::optional<std::filesystem::path> find_baseline(const std::filesystem::path& folder,
                                                   const Fingerprint& machine) {
  const std::string wanted = machine_class(machine);
  std::optional<std::filesystem::path> found;
  for (const BaselineEntry& entry : read_baseline_folder(folder)) {
    if (!entry.problem.empty() && entry.file.stem() == wanted) {
      throw InputError(entry.problem + "; mend or delete the file");
    }
    if (entry.problem.empty() && machine_class(entry.machine) == wanted) {
      if (found) {
        throw InputError(fmt::format("{} and {} are both baselines for {}; keep one",
                                     printable(found->string()), printable(entry.file.string()),
                                     wanted));
      }
      found = entry.file;
    }
  }
  return found;
}

}  // namespace gpugate::formats
