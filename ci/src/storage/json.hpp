#pragma once

#include <cstddef>
#include <exception>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "model/fingerprint.hpp"
#include "storage/json_scan.hpp"

namespace gpugate {

// Every function here throws `InputError`. `source` names the file in its message.

// For documents that are held whole, which takes about ten times their size.
inline constexpr std::size_t largest_document_bytes = std::size_t{128} << 20;

// Takes bare NaN and Infinity as null, and refuses size or nesting past the limits at once.
nlohmann::json parse_json(std::string_view text, std::string_view source);
nlohmann::json parse_json(const JsonSpan& span, std::string_view source);

nlohmann::json read_json(const std::filesystem::path& path);

// Returns the document's `version`. Refuses a document without one, or newer than `newest`.
// `what` names the format: "baseline".
int require_version(const nlohmann::json& document, int newest, std::string_view what,
                    std::string_view source);

// The JSON library's complaint of a missing key or a wrong type, without its error code.
std::string json_problem(const std::exception& error);

// Indented, with plain values ahead of nested ones and each list of numbers on one line, so that
// it diffs well. Ends with a newline. Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const nlohmann::json& document);

// Unknown fields are left out.
nlohmann::json fingerprint_to_json(const Fingerprint& fingerprint);

// Reads the keys that it knows from an object, and ignores the rest.
Fingerprint fingerprint_from_json(const nlohmann::json& object);

}  // namespace gpugate
