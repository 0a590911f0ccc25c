#include <fmt/format.h>
#include <string>

#include "formats/json/json.hpp"
#include "formats/json/model_json.hpp"
#include "formats/stored/verdict_json.hpp"
#include "support/error.hpp"

namespace gpugate::inline model {

GPUGATE_JSON_KEYS(LevelChange, name, machine, kind, at, until, change, low, high, note, metric)
GPUGATE_JSON_KEYS(Trend, name, machine, commits, seconds, metric, values, detectable)
GPUGATE_JSON_KEYS(History, changes, trends, notes)

}  // namespace gpugate::inline model

namespace gpugate::formats {

nlohmann::json history_to_json(const History& history, const Wording& words) {
  nlohmann::json document = history;
  set_metrics_apart(document, "trends");
  document["version"] = history_json_version;
  for (auto& change : document["changes"]) {
    change["note"] = words(change["note"].get<Reason>());
  }
  for (auto& note : document["notes"]) {
    note = words(note.get<Reason>());
  }
  return document;
}

History read_history_json(const std::filesystem::path& file) {
  nlohmann::json document = read_json(file);
  if (!document.contains("changes")) {
    throw InputError(file.string() +
                     ": this is no history; \"gpugate history DIR --format json\" writes one");
  }
  if (document.contains("version")) {
    require_version(document, history_json_version, "history", file.string());
  }
  try {
    for (auto& change : document["changes"]) {
      change.at("name").get<std::string>();
      change.at("at").get<std::string>();
      change.at("change").get<double>();
      for (const char* end : {"low", "high"}) {
        change[end] = change[end].is_null() ? nlohmann::json(NAN) : change[end];
      }
    }
    take_metrics_back(document, "trends");
    for (auto& trend : document["trends"]) {
      replace_nulls(trend["seconds"]);
    }
    return document.get<History>();
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: a damaged history: {}", file.string(), json_problem(error)));
  }
}

}  // namespace gpugate::formats
