#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "outputs/json_fields.hpp"
#include "outputs/verdict_json.hpp"
#include "storage/json.hpp"

namespace gpugate {
namespace {

TimelineSpan read_span(const JsonFields& span) {
  return {.kind = span.text("kind"),
          .name = span.text("name"),
          .stream = span.integer("stream"),
          .start_seconds = span.number("start_seconds").value_or(0),
          .end_seconds = span.number("end_seconds").value_or(0)};
}

RowVerdict read_row_verdict(const JsonFields& fields) {
  fields.require("name");
  RowVerdict row{
      .name = fields.text("name"),
      .verdict = static_cast<RowOutcome>(fields.choice("verdict", row_outcome_names)),
      .reason = fields.text("reason"),
      .base_seconds = fields.number("base_seconds"),
      .head_seconds = fields.number("head_seconds"),
      .change = fields.number("change"),
      .low = fields.number("low"),
      .high = fields.number("high"),
      .detectable = fields.number("detectable"),
      .threshold = fields.number("threshold").value_or(0),
      .blind_limit = fields.number("blind_limit").value_or(0),
      .allowance = fields.number("allowance").value_or(0),
      .base_process_seconds = fields.numbers("base_process_seconds"),
      .head_process_seconds = fields.numbers("head_process_seconds"),
      .host_bound = fields.flag("host_bound"),
      .bytes = fields.number("bytes"),
      .causes = fields.texts("causes"),
      .reproduce = fields.text("reproduce"),
      .machine = fields.text("machine"),
  };
  const JsonFields tags = fields.object("tags");
  for (const auto& tag : tags.json().items()) {
    row.tags.emplace(tag.key(), tags.text(tag.key().c_str()));
  }
  for (const JsonFields& span : fields.objects("timeline")) {
    row.timeline.push_back(read_span(span));
  }
  return row;
}

Machine read_machine(const JsonFields& machine) {
  const auto side = [&](const char* key) {
    return machine.has(key) ? fingerprint_from_json(machine.object(key).json()) : Fingerprint{};
  };
  return {.name = machine.text("name"),
          .base = side("base"),
          .head = side("head"),
          .control_change = machine.number("control_change")};
}

ReferenceKind read_reference_kind(const JsonFields& fields) {
  if (!fields.has("reference_kind")) {
    return fields.has("reference") ? ReferenceKind::results : ReferenceKind::none;
  }
  return static_cast<ReferenceKind>(fields.choice("reference_kind", reference_kind_names));
}

}  // namespace

Verdict read_verdict(const std::filesystem::path& file) {
  const nlohmann::json document = read_json(file);
  if (!document.contains("verdict")) {
    throw InputError(
        file.string() +
        ": this is no verdict; \"gpugate compare BASE HEAD --format json\" writes one");
  }
  require_version(document, verdict_json_version, "verdict", file.string());
  const JsonFields fields(document, file.string());
  fields.require("benchmarks");
  Verdict verdict{
      .verdict = static_cast<Outcome>(fields.choice("verdict", outcome_names)),
      .headline = fields.text("headline"),
      .reference = fields.text("reference"),
      .reference_kind = read_reference_kind(fields),
      .interleaved = fields.flag("interleaved").value_or(false),
      .no_gpu_checked = fields.flag("no_gpu_checked").value_or(false),
      .false_alarm_budget = fields.number("false_alarm_budget").value_or(0),
      .failures = fields.texts("failures"),
      .doubts = fields.texts("doubts"),
      .notes = fields.texts("notes"),
  };
  for (const JsonFields& machine : fields.objects("machines")) {
    verdict.machines.push_back(read_machine(machine));
  }
  if (fields.has("shard")) {
    const JsonFields shard = fields.object("shard");
    verdict.shard = Shard{.index = shard.integer("index"), .count = shard.integer("count")};
  }
  for (const JsonFields& row : fields.objects("benchmarks")) {
    verdict.benchmarks.push_back(read_row_verdict(row));
  }
  return verdict;
}

}  // namespace gpugate
