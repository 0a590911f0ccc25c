#include "outputs/json_fields.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "model/error.hpp"

namespace gpugate {

JsonFields::JsonFields(const nlohmann::json& object, std::string place)
    : object_(&object), place_(std::move(place)) {
  if (!object.is_object() && !object.is_null()) {
    throw InputError(fmt::format("{}: must be an object, not {}", place_, object.type_name()));
  }
}

const nlohmann::json& JsonFields::field(const char* key) const {
  static const nlohmann::json absent;
  const auto found = object_->find(key);
  return found == object_->end() ? absent : *found;
}

const nlohmann::json& JsonFields::list(const char* key) const {
  if (has(key) && !field(key).is_array()) {
    refuse(key, "a list");
  }
  return field(key);
}

void JsonFields::refuse(const char* key, std::string_view expected) const {
  throw InputError(fmt::format("{}: \"{}\" must be {}", place_, key, expected));
}

bool JsonFields::has(const char* key) const { return !field(key).is_null(); }

void JsonFields::require(const char* key) const {
  if (!has(key)) {
    throw InputError(fmt::format("{}: \"{}\" is missing", place_, key));
  }
}

std::string JsonFields::text(const char* key) const {
  const nlohmann::json& value = field(key);
  if (!value.is_null() && !value.is_string()) {
    refuse(key, "text");
  }
  return value.is_null() ? "" : value.get<std::string>();
}

std::vector<std::string> JsonFields::texts(const char* key) const {
  std::vector<std::string> values;
  for (const nlohmann::json& value : list(key)) {
    if (!value.is_string()) {
      refuse(key, "a list of texts");
    }
    values.push_back(value.get<std::string>());
  }
  return values;
}

std::optional<double> JsonFields::number(const char* key) const {
  const nlohmann::json& value = field(key);
  if (!value.is_null() && !value.is_number()) {
    refuse(key, "a number or null");
  }
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

int JsonFields::integer(const char* key) const {
  const double value = number(key).value_or(0);
  if (value != std::trunc(value) || std::abs(value) > std::numeric_limits<int>::max()) {
    refuse(key, "a whole number");
  }
  return static_cast<int>(value);
}

std::vector<double> JsonFields::numbers(const char* key) const {
  std::vector<double> values;
  for (const nlohmann::json& value : list(key)) {
    if (!value.is_null() && !value.is_number()) {
      refuse(key, "a list of numbers");
    }
    values.push_back(value.is_null() ? std::nan("") : value.get<double>());
  }
  return values;
}

std::optional<bool> JsonFields::flag(const char* key) const {
  const nlohmann::json& value = field(key);
  if (!value.is_null() && !value.is_boolean()) {
    refuse(key, "true or false");
  }
  return value.is_null() ? std::nullopt : std::optional(value.get<bool>());
}

JsonFields JsonFields::object(const char* key) const { return {field(key), place_ + ": " + key}; }

std::vector<JsonFields> JsonFields::objects(const char* key) const {
  std::vector<JsonFields> values;
  for (const nlohmann::json& value : list(key)) {
    values.emplace_back(value, fmt::format("{}: {}[{}]", place_, key, values.size()));
  }
  return values;
}

std::size_t JsonFields::choice(const char* key, std::span<const std::string_view> names) const {
  require(key);
  const auto found = std::ranges::find(names, text(key));
  if (found == names.end()) {
    refuse(key, fmt::format("one of {}", fmt::join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace gpugate
