#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "model/fingerprint.hpp"

namespace gpugate {

// Every function here throws `InputError`. `source` names the file in its message.

inline constexpr std::size_t deepest_json_nesting = 64;

// Takes bare NaN and Infinity as null, and refuses nesting past the limit at once.
nlohmann::json parse_json(std::string_view text, std::string_view source);

nlohmann::json read_json(const std::filesystem::path& path);

// Returns the document's `version`. Refuses a document without one, or newer than `newest`.
// `what` names the format: "baseline".
int require_version(const nlohmann::json& document, int newest, std::string_view what,
                    std::string_view source);

// Indented, with each list of numbers on one line and a final newline, so that it diffs well.
// Bytes that are not UTF-8 become U+FFFD.
std::string dump_json(const nlohmann::json& document);

// Unknown fields are left out.
nlohmann::json fingerprint_to_json(const Fingerprint& fingerprint);

// Reads the keys that it knows from an object, and ignores the rest.
Fingerprint fingerprint_from_json(const nlohmann::json& object);

}  // namespace gpugate
