#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpugate {

// Reads the fields of a JSON object that outlives it. An absent or null field reads as empty; one
// of the wrong type is an InputError that starts with `place`.
class JsonFields {
 public:
  JsonFields(const nlohmann::json& object, std::string place);

  [[nodiscard]] const nlohmann::json& json() const { return *object_; }
  [[nodiscard]] bool has(const char* key) const;
  void require(const char* key) const;

  [[nodiscard]] std::string text(const char* key) const;
  [[nodiscard]] std::vector<std::string> texts(const char* key) const;
  [[nodiscard]] std::optional<double> number(const char* key) const;
  [[nodiscard]] int integer(const char* key) const;
  [[nodiscard]] std::vector<double> numbers(const char* key) const;  // NaN for each null
  [[nodiscard]] std::optional<bool> flag(const char* key) const;
  [[nodiscard]] JsonFields object(const char* key) const;
  [[nodiscard]] std::vector<JsonFields> objects(const char* key) const;

  // The place of a required field's text among `names`.
  [[nodiscard]] std::size_t choice(const char* key, std::span<const std::string_view> names) const;

 private:
  [[nodiscard]] const nlohmann::json& field(const char* key) const;
  [[nodiscard]] const nlohmann::json& list(const char* key) const;
  [[noreturn]] void refuse(const char* key, std::string_view expected) const;

  const nlohmann::json* object_;
  std::string place_;
};

}  // namespace gpugate
