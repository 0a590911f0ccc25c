#pragma once

#include <cstddef>
#include <exception>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "formats/json/json_scan.hpp"

namespace gpugate::formats {

// Every function here throws `InputError`. `source` names the file in its message.

// For documents that are held whole, which takes about ten times their size.
inline constexpr std::size_t largest_document_bytes = std::size_t{128} << 20;

// Takes bare NaN and Infinity as null, and refuses size or nesting past the limits at once.
// `keeps` is the library's filter of what is parsed.
using JsonFilter = nlohmann::json::parser_callback_t;
nlohmann::json parse_json(std::string_view text, std::string_view source,
                          const JsonFilter& keeps = {});
nlohmann::json parse_json(const JsonSpan& span, std::string_view source,
                          const JsonFilter& keeps = {});

nlohmann::json read_json(const std::filesystem::path& path);

// Returns the document's `version`. Refuses a document without one, or newer than `newest`.
// `what` names the format: "baseline".
int require_version(const nlohmann::json& document, int newest, std::string_view what,
                    std::string_view source);

// An error's message. The JSON library's, of a missing key or a wrong type, is put in plain words.
std::string json_problem(const std::exception& error);

// Indented, with plain values ahead of nested ones and each list of numbers on one line, so that
// it diffs well. Ends with a newline. Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const nlohmann::json& document);

// Makes each null of a list of numbers NaN, which is what was written.
void replace_nulls(nlohmann::json& numbers);

// Leaves `value` as it is where the key is absent or null. Throws the library's errors.
template <typename Value>
void read_key(const nlohmann::json& object, const char* key, Value& value) {
  const auto& fields = object.get_ref<const nlohmann::json::object_t&>();
  if (const auto field = fields.find(key); field != fields.end() && !field->second.is_null()) {
    field->second.get_to(value);
  }
}

// Each of these stores the listed members under their own names, and reads them by `read_key`.
#define GPUGATE_READ_KEY(key) \
  ::gpugate::formats::read_key(nlohmann_json_j, #key, nlohmann_json_t.key);
#define GPUGATE_JSON_KEYS(Type, ...)                                                    \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))            \
  }                                                                                     \
  inline void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(GPUGATE_READ_KEY, __VA_ARGS__))            \
  }

}  // namespace gpugate::formats
