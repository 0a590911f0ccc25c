#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gpugate::formats {

inline constexpr std::size_t deepest_json_nesting = 64;

// A JSON object or array inside a file's text, found by its brackets and not yet parsed.
struct JsonSpan {
  std::string_view file;  // the whole text
  std::size_t begin = 0;
  std::size_t end = 0;
  bool closed = false;
  std::vector<std::string_view> keys;  // the first ones of the outermost object
  // Empty, or the span with what Google Benchmark writes and JSON forbids put right: bare NaN and
  // Infinity, and lone backslashes and control characters in strings. Lines keep their numbers.
  std::string mended;

  [[nodiscard]] bool has_key(std::string_view key) const;
  [[nodiscard]] std::string_view text() const;
};

// Follows the bracket at `begin` to its match, to a string that runs past its line, or to the end
// of the file. Throws `InputError` as soon as the nesting passes the limit.
JsonSpan scan_json(std::string_view file, std::size_t begin, std::string_view source);

// Throws the `InputError` for a parser's complaint at `offset` bytes into `span.text()`.
[[noreturn]] void fail_to_parse(const JsonSpan& span, std::size_t offset, std::string_view source);

}  // namespace gpugate::formats
