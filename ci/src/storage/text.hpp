#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gpugate {

// UTF-8 or UTF-16 bytes as valid UTF-8 without a byte-order mark. Other bytes become U+FFFD.
std::string decode_text(std::string bytes);

std::string_view trimmed(std::string_view text);

// Foreign text for an error message: in quotes, printable and short.
std::string excerpt(std::string_view text);

// The whole of `text` as a number, in any locale. "nan" and "inf" count.
std::optional<double> parse_number(std::string_view text);

// "2026-12-25"
std::optional<std::chrono::sys_days> parse_day(std::string_view text);

// "2026-12-25T11:24:35+01:00", or "2018-07-13 06:58:53", which is taken as UTC.
std::optional<std::chrono::sys_seconds> parse_timestamp(std::string_view text);

// "2026-12-25T10:24:35Z"
std::string format_timestamp(std::chrono::sys_seconds time);

}  // namespace gpugate
