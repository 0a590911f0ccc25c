#include <fmt/format.h>
#include <cstddef>
#include <utility>

#include "formats/results/readers.hpp"
#include "support/error.hpp"

namespace gpugate::formats {
namespace {

// Log lines may be JSON objects too, so a document is known by its keys.
bool is_document(const JsonSpan& span) {
  return span.has_key("benchmarks") || (span.has_key("format") && span.has_key("version")) ||
         (!span.closed && (span.has_key("context") || span.has_key("devices") ||
                           span.has_key("meta") || span.has_key("machine_info")));
}

// The next brace that a quote follows.
std::size_t next_object(std::string_view text, std::size_t from) {
  for (std::size_t at = text.find('{', from); at != std::string_view::npos;
       at = text.find('{', at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    if (next != std::string_view::npos && text[next] == '"') {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

ResultText survey_text(std::string_view text, const std::string& source) {
  ResultText result{.source = source, .text = text};
  for (std::size_t at = next_object(text, 0); at != std::string_view::npos;) {
    JsonSpan span = scan_json(text, at, source);
    at = next_object(text, span.end);
    if (!is_document(span)) {
      continue;
    }
    if (result.json) {
      throw InputError(fmt::format(
          "{}: holds more than one result; one file is one process, so put each in a file of its "
          "own and give their folder",
          source));
    }
    result.json = std::move(span);
    if (!result.json->closed) {
      break;
    }
  }
  return result;
}

}  // namespace gpugate::formats
