#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/hash.hpp"

namespace gpugate::inline support {

// Bytes as valid UTF-8. They are UTF-16 where a byte-order mark says so, and otherwise UTF-8. The
// mark is dropped, and what does not convert becomes U+FFFD.
std::string decode_text(std::string_view bytes);

// Foreign text made safe to print on one line: valid UTF-8, with line breaks and tabs as spaces,
// and other control characters and direction overrides as U+FFFD.
std::string printable(std::string_view text);

bool contains(std::string_view text, std::string_view part);

std::string_view trimmed(std::string_view text);

// A separator at the very end starts no further part.
std::vector<std::string> split_at(char separator, const std::string& text);

// Foreign text for an error message: in quotes, printable and short.
std::string excerpt(std::string_view text);

// The whole of `text` as a number, in any locale. "nan" and "inf" count.
std::optional<double> parse_number(std::string_view text);

using protocol::stable_hash;
using protocol::stable_hash_text;

}  // namespace gpugate::inline support
