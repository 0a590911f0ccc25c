#include "evidence/evidence_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "evidence/activity.hpp"
#include "evidence/evidence_json.hpp"
#include "evidence/sass.hpp"
#include "evidence/trace.hpp"
#include "model/error.hpp"
#include "readers/readers.hpp"
#include "storage/json.hpp"

namespace gpugate {
namespace {

Evidence evidence_from_harness(const nlohmann::json& document) {
  Evidence evidence;
  evidence.gaps = document.value("gaps", evidence.gaps);
  for (const auto& [name, list] :
       document.at("activities").get_ref<const nlohmann::json::object_t&>()) {
    std::vector<Activity> activities;
    for (const auto& object : list.get_ref<const nlohmann::json::array_t&>()) {
      activities.push_back(activity_from_json(object));
    }
    evidence.traces[row_name_of(name)] = trace_of(std::move(activities));
  }
  return evidence;
}

}  // namespace

Evidence read_evidence_file(const std::filesystem::path& path) {
  const nlohmann::json document = read_json(path);
  if (!document.contains("activities")) {
    return evidence_from_json(document, path.string());
  }
  require_version(document, activity_format_version, "evidence file", path.string());
  try {
    return evidence_from_harness(document);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: cannot read its evidence: {}", path.string(), error.what()));
  }
}

void merge_evidence(Evidence& into, const Evidence& from) {
  for (const auto& [name, trace] : from.traces) {
    into.traces[name] = trace;
  }
  for (const auto& [name, kernel] : from.code) {
    const auto [entry, is_new] = into.code.try_emplace(name, kernel);
    if (!is_new && entry->second.hash != kernel.hash) {
      add_namesake(entry->second, kernel);
    }
  }
  for (const auto& gap : from.gaps) {
    if (std::ranges::count(into.gaps, gap) == 0) {
      into.gaps.push_back(gap);
    }
  }
}

}  // namespace gpugate
