#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "model/wording.hpp"
#include "outputs/json_object.hpp"
#include "outputs/verdict_json.hpp"
#include "storage/json.hpp"

namespace gpugate {
namespace {

std::string timeline_json(const std::vector<TimelineSpan>& timeline) {
  std::vector<std::string> spans;
  spans.reserve(timeline.size());
  for (const TimelineSpan& span : timeline) {
    spans.push_back(JsonObject()
                        .text("kind", span.kind)
                        .text("name", span.name)
                        .number("stream", span.stream)
                        .number("start_seconds", span.start_seconds)
                        .number("end_seconds", span.end_seconds)
                        .on_one_line());
  }
  return fmt::format("[{}]", fmt::join(spans, ", "));
}

std::string row_json(const RowVerdict& row) {
  JsonObject tags;
  for (const auto& [key, value] : row.tags) {
    tags.text(key, value);
  }
  return JsonObject()
      .text("name", row.name)
      .text("verdict", to_string(row.verdict))
      .text("reason", row.reason)
      .number("base_seconds", row.base_seconds)
      .number("head_seconds", row.head_seconds)
      .number("change", row.change)
      .number("low", row.low)
      .number("high", row.high)
      .number("detectable", row.detectable)
      .number("threshold", row.threshold)
      .number("blind_limit", row.blind_limit)
      .number("allowance", row.allowance)
      .numbers("base_process_seconds", row.base_process_seconds)
      .numbers("head_process_seconds", row.head_process_seconds)
      .flag("host_bound", row.host_bound)
      .number("bytes", row.bytes)
      .json("tags", tags.on_one_line())
      .texts("causes", row.causes)
      .text("reproduce", row.reproduce)
      .json("timeline", timeline_json(row.timeline))
      .text("machine", row.machine)
      .on_one_line();
}

std::string machine_json(const Machine& machine) {
  const auto side = [](const Fingerprint& fingerprint) {
    const nlohmann::json object = fingerprint_to_json(fingerprint);
    return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  };
  return JsonObject()
      .text("name", machine.name)
      .json("base", side(machine.base))
      .json("head", side(machine.head))
      .number("control_change", machine.control_change)
      .on_one_line();
}

std::string shard_json(const std::optional<Shard>& shard) {
  return shard ? fmt::format(R"({{"index": {}, "count": {}}})", shard->index, shard->count)
               : "null";
}

}  // namespace

std::string verdict_json(const Verdict& verdict) {
  std::vector<std::string> machines;
  std::ranges::transform(verdict.machines, std::back_inserter(machines), machine_json);
  std::vector<std::string> rows;
  std::ranges::transform(verdict.benchmarks, std::back_inserter(rows), row_json);
  JsonObject document;
  document.number("version", verdict_json_version);
  if (verdict.no_gpu_checked) {
    document.text("heading", no_gpu_heading);
  }
  return document.text("verdict", to_string(verdict.verdict))
      .text("headline", verdict.headline)
      .text("reference", verdict.reference)
      .text("reference_kind",
            reference_kind_names.at(static_cast<std::size_t>(verdict.reference_kind)))
      .flag("interleaved", verdict.interleaved)
      .flag("no_gpu_checked", verdict.no_gpu_checked)
      .number("false_alarm_budget", verdict.false_alarm_budget)
      .texts("failures", verdict.failures)
      .texts("doubts", verdict.doubts)
      .texts("notes", verdict.notes)
      .json("machines", json_lines(machines))
      .json("shard", shard_json(verdict.shard))
      .json("benchmarks", json_lines(rows))
      .as_document();
}

}  // namespace gpugate
