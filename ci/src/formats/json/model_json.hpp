#pragma once

#include <fmt/ranges.h>
#include <chrono>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>

#include "formats/json/json.hpp"
#include "model/policy.hpp"
#include "model/verdict.hpp"
#include "support/text.hpp"

// How the model's small types stand in every JSON file. The library finds these conversions by
// their namespaces.

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& stored, const std::optional<Value>& value) {
    stored = value ? json(*value) : json();
  }
  static void from_json(const json& stored, std::optional<Value>& value) {
    value = stored.get<Value>();
  }
};

template <gpugate::Named Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& stored, Enum value) { stored = gpugate::to_string(value); }
  static void from_json(const json& stored, Enum& value) {
    const auto known = gpugate::value_named<Enum>(stored.get<std::string>());
    if (!known) {
      throw std::invalid_argument(
          fmt::format("{} must be one of {}", excerpt_of(stored),
                      fmt::join(names_of(value) | std::views::values, ", ")));
    }
    value = *known;
  }
  static std::string excerpt_of(const json& stored) {
    return gpugate::excerpt(stored.get<std::string>());
  }
};

template <>
struct nlohmann::adl_serializer<std::chrono::sys_days> {
  static void to_json(json& stored, std::chrono::sys_days day);
  static void from_json(const json& stored, std::chrono::sys_days& day);
};

namespace gpugate::inline model {

// Unknown fields are left out, and unknown keys are ignored.
void to_json(nlohmann::json& object, const Fingerprint& fingerprint);
void from_json(const nlohmann::json& object, Fingerprint& fingerprint);

// Plain words are a string, and any other reason has a `code` and `values`.
void to_json(nlohmann::json& stored, const Reason& reason);
void from_json(const nlohmann::json& stored, Reason& reason);

GPUGATE_JSON_KEYS(AcceptedRow, name, metric, machine, measured, up_to, compared)
GPUGATE_JSON_KEYS(Acceptance, id, file, reason, commit, rows, recorded_rows)
GPUGATE_JSON_KEYS(Metric, counter, unit, better, exact, threshold, judged)
GPUGATE_JSON_KEYS(Shard, index, count)
GPUGATE_JSON_KEYS(TimelineSpan, kind, name, stream, start_seconds, end_seconds)

}  // namespace gpugate::inline model

namespace gpugate::formats {

// Programs that read version 1 expect seconds in every item of `list`, so the items that have a
// `metric` are written to the list "metrics". These two move them there, and back.
void set_metrics_apart(nlohmann::json& document, const char* list);
void take_metrics_back(nlohmann::json& document, const char* list);

}  // namespace gpugate::formats
