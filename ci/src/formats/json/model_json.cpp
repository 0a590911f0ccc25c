#include "formats/json/model_json.hpp"

#include <fmt/format.h>
#include <utility>
#include <variant>

#include "support/time.hpp"

using nlohmann::json;

void nlohmann::adl_serializer<std::chrono::sys_days>::to_json(json& stored,
                                                              std::chrono::sys_days day) {
  stored = gpugate::format_day(day);
}

void nlohmann::adl_serializer<std::chrono::sys_days>::from_json(const json& stored,
                                                                std::chrono::sys_days& day) {
  const auto text = stored.get<std::string>();
  const auto known = gpugate::parse_day(text);
  if (!known) {
    throw std::invalid_argument(gpugate::excerpt(text) + " is not a date");
  }
  day = *known;
}

namespace gpugate::inline model {

namespace {

// A code that this release has no sentence for: "setting added: limits, copy/*".
std::string spelled_out(const json& stored) {
  if (stored.is_primitive()) {
    return stored.is_string() ? stored.get<std::string>() : fmt::to_string(stored.get<double>());
  }
  std::vector<std::string> values;
  std::ranges::transform(stored.is_array() ? stored : stored.at("values"),
                         std::back_inserter(values), spelled_out);
  std::string code =
      stored.is_array() ? "" : stored.at("code").get<std::string>() + (values.empty() ? "" : ": ");
  std::ranges::replace(code, '_', ' ');
  return fmt::format("{}{}", code, fmt::join(values, ", "));
}

}  // namespace

void to_json(json& object, const Fingerprint& fingerprint) {
  object = json::object();
  for (const FingerprintField& field : fingerprint_fields) {
    if (!(fingerprint.*field.member).empty()) {
      object[std::string{field.key}] = fingerprint.*field.member;
    }
  }
  if (fingerprint.optimized) {
    object["optimized"] = *fingerprint.optimized;
  }
  if (fingerprint.peak_bytes_per_second) {
    object["peak_bytes_per_second"] = *fingerprint.peak_bytes_per_second;
  }
}

void from_json(const json& object, Fingerprint& fingerprint) {
  for (const FingerprintField& field : fingerprint_fields) {
    const auto value = object.find(std::string{field.key});
    if (value != object.end() && value->is_string()) {
      fingerprint.*field.member = value->get<std::string>();
    }
  }
  if (const auto value = object.find("optimized"); value != object.end() && value->is_boolean()) {
    fingerprint.optimized = value->get<bool>();
  }
  if (const auto value = object.find("peak_bytes_per_second");
      value != object.end() && value->is_number()) {
    fingerprint.peak_bytes_per_second = value->get<double>();
  }
}

void to_json(json& stored, const Reason& reason) {
  json values = json::array();
  for (const Reason::Value& value : reason.values) {
    std::visit([&](const auto& held) { values.push_back(held); }, value);
  }
  if (reason.empty() || (reason.code == Why::plain && reason == plain(values.at(0)))) {
    stored = reason.empty() ? json("") : values.at(0);
  } else {
    stored = {{"code", reason.code}, {"values", values}};
  }
}

void from_json(const json& stored, Reason& reason) {
  if (!stored.is_object()) {
    reason = plain(stored.get<std::string>());
    return;
  }
  const auto code = value_named<Why>(stored.at("code").get<std::string>());
  if (code == Why::plain || !code) {
    const json& values = stored.at("values");
    reason = code ? plain(values.at(0), values.at(1), values.at(2)) : plain(spelled_out(stored));
    return;
  }
  reason = {*code};
  for (const json& value : stored.at("values")) {
    if (value.is_string()) {
      reason.values.emplace_back(value.get<std::string>());
    } else if (value.is_array()) {
      reason.values.emplace_back(value.get<Reasons>());
    } else {
      reason.values.emplace_back(value.get<double>());
    }
  }
}

}  // namespace gpugate::inline model

namespace gpugate::formats {

void set_metrics_apart(json& document, const char* list) {
  document["metrics"] = json::array();
  for (json& item : std::exchange(document[list], json::array())) {
    const bool is_metric = !item["metric"].is_null();
    if (!is_metric) {
      item.erase("metric");
      item.erase("values");
    }
    document[is_metric ? "metrics" : list].push_back(std::move(item));
  }
}

void take_metrics_back(json& document, const char* list) {
  for (json& item : document["metrics"]) {
    item.at("metric").get_ref<const json::object_t&>();  // throws, or it would pass for a time
    document[list].push_back(std::move(item));
  }
}

}  // namespace gpugate::formats
