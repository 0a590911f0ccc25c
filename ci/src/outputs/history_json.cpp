#include "outputs/history_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "outputs/json_fields.hpp"
#include "outputs/json_object.hpp"
#include "storage/json.hpp"

namespace gpugate {
namespace {

constexpr std::array<std::string_view, 2> change_kind_names{"step", "drift"};

std::string change_json(const LevelChange& change) {
  return JsonObject()
      .text("name", change.name)
      .text("machine", change.machine)
      .text("kind", change_kind_names.at(static_cast<std::size_t>(change.kind)))
      .text("at", change.at)
      .text("until", change.until)
      .number("change", change.change)
      .number("low", change.low)
      .number("high", change.high)
      .text("note", change.note)
      .on_one_line();
}

std::string trend_json(const Trend& trend) {
  return JsonObject()
      .text("name", trend.name)
      .text("machine", trend.machine)
      .texts("commits", trend.commits)
      .numbers("seconds", trend.seconds)
      .on_one_line();
}

LevelChange read_level_change(const JsonFields& fields) {
  for (const char* key : {"name", "at", "change"}) {
    fields.require(key);
  }
  return {.name = fields.text("name"),
          .machine = fields.text("machine"),
          .kind = fields.has("kind")
                      ? static_cast<ChangeKind>(fields.choice("kind", change_kind_names))
                      : ChangeKind::step,
          .at = fields.text("at"),
          .until = fields.text("until"),
          .change = fields.number("change").value_or(0),
          .low = fields.number("low").value_or(std::nan("")),
          .high = fields.number("high").value_or(std::nan("")),
          .note = fields.text("note")};
}

Trend read_trend(const JsonFields& fields) {
  return {.name = fields.text("name"),
          .machine = fields.text("machine"),
          .commits = fields.texts("commits"),
          .seconds = fields.numbers("seconds")};
}

}  // namespace

std::string history_json(const History& history) {
  std::vector<std::string> changes;
  std::ranges::transform(history.changes, std::back_inserter(changes), change_json);
  std::vector<std::string> trends;
  std::ranges::transform(history.trends, std::back_inserter(trends), trend_json);
  return JsonObject()
      .number("version", history_json_version)
      .json("changes", json_lines(changes))
      .texts("notes", history.notes)
      .json("trends", json_lines(trends))
      .as_document();
}

History read_history_json(const std::filesystem::path& file) {
  const nlohmann::json document = read_json(file);
  if (!document.contains("changes")) {
    throw InputError(file.string() +
                     ": this is no history; \"gpugate history DIR --format json\" writes one");
  }
  if (document.contains("version")) {
    require_version(document, history_json_version, "history", file.string());
  }
  const JsonFields fields(document, file.string());
  History history{.notes = fields.texts("notes")};
  std::ranges::transform(fields.objects("changes"), std::back_inserter(history.changes),
                         read_level_change);
  std::ranges::transform(fields.objects("trends"), std::back_inserter(history.trends), read_trend);
  return history;
}

}  // namespace gpugate
