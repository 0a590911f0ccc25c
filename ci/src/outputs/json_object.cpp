#include "outputs/json_object.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace gpugate {
namespace {

std::string json_string(std::string_view text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::all_of(text.begin(), text.end(), is_plain)) {
    return std::string("\"").append(text).append("\"");
  }
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(std::optional<double> value) {
  return value && std::isfinite(*value) ? fmt::to_string(*value) : "null";
}

template <typename Value, typename Write>
std::string json_list(const std::vector<Value>& values, Write write) {
  std::string list = "[";
  for (const Value& value : values) {
    list.append(list.size() > 1 ? ", " : "").append(write(value));
  }
  return list + "]";
}

}  // namespace

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return json(key, json_string(value));
}

JsonObject& JsonObject::texts(std::string_view key, const std::vector<std::string>& values) {
  return json(key, json_list(values, json_string));
}

JsonObject& JsonObject::number(std::string_view key, std::optional<double> value) {
  return json(key, json_number(value));
}

JsonObject& JsonObject::numbers(std::string_view key, const std::vector<double>& values) {
  return json(key, json_list(values, json_number));
}

JsonObject& JsonObject::flag(std::string_view key, std::optional<bool> value) {
  return json(key, value ? fmt::to_string(*value) : "null");
}

JsonObject& JsonObject::json(std::string_view key, std::string_view value) {
  members_.push_back(json_string(key).append(": ").append(value));
  return *this;
}

std::string JsonObject::on_one_line() const {
  return fmt::format("{{{}}}", fmt::join(members_, ", "));
}

std::string JsonObject::as_document() const {
  return fmt::format("{{\n  {}\n}}\n", fmt::join(members_, ",\n  "));
}

std::string json_lines(const std::vector<std::string>& values) {
  return values.empty() ? "[]" : fmt::format("[\n    {}\n  ]", fmt::join(values, ",\n    "));
}

}  // namespace gpugate
