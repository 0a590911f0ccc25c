#include "storage/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cstddef>

#include "model/utf8.hpp"
#include "model/wording.hpp"

namespace gpugate {
namespace {

std::string from_utf16(std::string_view bytes, bool little_endian) {
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t index = 0; index < units.size(); ++index) {
    const unsigned first = static_cast<unsigned char>(bytes[2 * index]);
    const unsigned second = static_cast<unsigned char>(bytes[2 * index + 1]);
    units[index] =
        static_cast<char16_t>(little_endian ? second << 8U | first : first << 8U | second);
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

// With no early exit, the compiler tests many bytes at a time.
bool is_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const unsigned char byte : bytes) {
    bits |= byte;
  }
  return bits < 0x80;
}

std::string as_valid_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const Utf8Character character = first_character(bytes);
    text += character.code == replacement_code ? "\uFFFD" : bytes.substr(0, character.bytes);
    bytes.remove_prefix(character.bytes);
  }
  return text;
}

// The number in `width` digits from `at`, or -1.
int digits_at(std::string_view text, std::size_t at, std::size_t width) {
  if (text.size() < at + width) {
    return -1;
  }
  int value = 0;
  for (const char digit : text.substr(at, width)) {
    if (digit < '0' || digit > '9') {
      return -1;
    }
    value = value * 10 + (digit - '0');
  }
  return value;
}

std::chrono::minutes zone_offset(std::string_view after_seconds) {
  const std::size_t sign = after_seconds.find_first_of("+-");
  if (sign == std::string_view::npos) {
    return {};
  }
  const std::string_view zone = after_seconds.substr(sign + 1);
  const int hours = std::max(0, digits_at(zone, 0, 2));
  const int minutes = std::max({0, digits_at(zone, 2, 2), digits_at(zone, 3, 2)});
  return std::chrono::minutes{(hours * 60 + minutes) * (after_seconds[sign] == '-' ? -1 : 1)};
}

}  // namespace

std::string decode_text(std::string bytes) {
  // Without a mark, UTF-16 shows by the zero in its first character, which is ASCII in our files.
  if (bytes.size() >= 2 && (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0')) {
    bytes = from_utf16(bytes, true);
  } else if (bytes.size() >= 2 && (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0')) {
    bytes = from_utf16(bytes, false);
  } else if (!is_ascii(bytes)) {
    bytes = as_valid_utf8(bytes);
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) {
    bytes.erase(0, byte_order_mark.size());
  }
  return bytes;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest_bytes = 120;
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest_bytes)),
                     text.size() > longest_bytes ? "..." : "");
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional{value} : std::nullopt;
}

std::optional<std::chrono::sys_days> parse_day(std::string_view text) {
  if (text.size() != 10 || text[4] != text[7] || (text[4] != '-' && text[4] != '/')) {
    return std::nullopt;
  }
  const int year = digits_at(text, 0, 4);
  const int month = digits_at(text, 5, 2);
  const int day = digits_at(text, 8, 2);
  if (std::min({year, month, day}) < 0) {
    return std::nullopt;
  }
  const std::chrono::year_month_day date = std::chrono::year{year} / month / day;
  return date.ok() ? std::optional{std::chrono::sys_days{date}} : std::nullopt;
}

std::optional<std::chrono::sys_seconds> parse_timestamp(std::string_view text) {
  const auto day = parse_day(text.substr(0, 10));
  const int hours = digits_at(text, 11, 2);
  const int minutes = digits_at(text, 14, 2);
  const int seconds = digits_at(text, 17, 2);
  if (!day || std::min({hours, minutes, seconds}) < 0) {
    return std::nullopt;
  }
  return *day + std::chrono::seconds{(hours * 60 + minutes) * 60 + seconds} -
         zone_offset(text.substr(19));
}

std::string format_timestamp(std::chrono::sys_seconds time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

}  // namespace gpugate
