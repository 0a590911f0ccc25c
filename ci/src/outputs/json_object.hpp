#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpugate {

// Writes a JSON object with its keys in the order given. Building no tree first keeps a verdict of
// ten thousand rows quick and small in memory.
class JsonObject {
 public:
  JsonObject& text(std::string_view key, std::string_view value);
  JsonObject& texts(std::string_view key, const std::vector<std::string>& values);
  JsonObject& number(std::string_view key, std::optional<double> value);  // null unless finite
  JsonObject& numbers(std::string_view key, const std::vector<double>& values);
  JsonObject& flag(std::string_view key, std::optional<bool> value);
  JsonObject& json(std::string_view key, std::string_view value);

  [[nodiscard]] std::string on_one_line() const;
  [[nodiscard]] std::string as_document() const;  // a line for each key, and a final newline

 private:
  std::vector<std::string> members_;
};

// A list of JSON values with a line for each, to stand in a document.
std::string json_lines(const std::vector<std::string>& values);

}  // namespace gpugate
