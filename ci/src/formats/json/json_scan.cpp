#include "formats/json/json_scan.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

// Enough to tell any format by.
constexpr std::size_t most_noted_keys = 256;

std::size_t line_breaks_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

bool starts_valid_escape(std::string_view after_backslash) {
  if (after_backslash.starts_with('u')) {
    const std::string_view digits = after_backslash.substr(1, 4);
    return digits.size() == 4 &&
           std::ranges::all_of(digits, [](unsigned char digit) { return std::isxdigit(digit); });
  }
  return after_backslash.substr(0, 1).find_first_of(R"("\/bfnrt)") == 0;
}

class BracketScanner {
 public:
  BracketScanner(std::string_view file, std::size_t begin)
      : span_{.file = file, .begin = begin}, file_{file}, at_{begin}, copied_{begin} {}

  JsonSpan scan(std::string_view source) && {
    std::size_t depth = 0;
    std::string_view last_string;
    while (at_ < file_.size() && !span_.closed) {
      const char letter = file_[at_++];
      if (letter == ' ') {
        continue;
      }
      if (letter == '"') {
        const std::size_t first = at_;
        if (!pass_string()) {
          break;
        }
        last_string = file_.substr(first, at_ - 1 - first);
      } else if (letter == ':' && depth == 1 && span_.keys.size() < most_noted_keys) {
        span_.keys.push_back(last_string);
      } else if ((letter == '{' || letter == '[') && ++depth > deepest_json_nesting) {
        throw InputError(fmt::format("{}:{}: nested too deep: the nesting limit is {} levels",
                                     source, 1 + line_breaks_in(file_.substr(0, at_)),
                                     deepest_json_nesting));
      } else if (letter == '}' || letter == ']') {
        span_.closed = --depth == 0;
      } else if (letter == 'N' || letter == 'n' || letter == 'I' || letter == 'i') {
        mend_non_finite(at_ - 1);
      }
    }
    span_.end = at_;
    if (copied_ != span_.begin) {
      span_.mended += file_.substr(copied_, at_ - copied_);
    }
    return std::move(span_);
  }

 private:
  // Moves past the closing quote. False where the line has none.
  bool pass_string() {
    while (at_ < file_.size() && file_[at_] != '\n') {
      const auto letter = static_cast<unsigned char>(file_[at_++]);
      if (letter == '"') {
        return true;
      }
      if (letter == '\\' && starts_valid_escape(file_.substr(at_))) {
        ++at_;
      } else if (letter == '\\') {
        replace(at_ - 1, at_, R"(\\)");
      } else if (letter < ' ') {
        replace(at_ - 1, at_, fmt::format("\\u{:04x}", static_cast<unsigned>(letter)));
      }
    }
    return false;
  }

  void mend_non_finite(std::size_t first) {
    constexpr std::array<std::string_view, 5> spellings{"NaN", "Infinity", "nan(ind)", "nan",
                                                        "inf"};
    for (const std::string_view spelling : spellings) {
      if (file_.substr(first).starts_with(spelling)) {
        replace(file_[first - 1] == '-' ? first - 1 : first, first + spelling.size(), "null");
        return;
      }
    }
  }

  void replace(std::size_t first, std::size_t last, std::string_view with) {
    span_.mended += file_.substr(copied_, first - copied_);
    span_.mended += with;
    at_ = copied_ = last;
  }

  JsonSpan span_;
  std::string_view file_;
  std::size_t at_;
  std::size_t copied_;  // `span_.mended` stands for the file up to here
};

}  // namespace

bool JsonSpan::has_key(std::string_view key) const {
  return std::ranges::find(keys, key) != keys.end();
}

std::string_view JsonSpan::text() const {
  return mended.empty() ? file.substr(begin, end - begin) : mended;
}

JsonSpan scan_json(std::string_view file, std::size_t begin, std::string_view source) {
  return BracketScanner{file, begin}.scan(source);
}

void fail_to_parse(const JsonSpan& span, std::size_t offset, std::string_view source) {
  const std::string_view text = span.text();
  const std::size_t at = std::clamp<std::size_t>(offset, 1, text.size()) - 1;
  const std::size_t line =
      1 + line_breaks_in(span.file.substr(0, span.begin)) + line_breaks_in(text.substr(0, at));
  if (!span.closed && trimmed(span.file.substr(span.end)).empty() &&
      trimmed(text.substr(at + 1)).empty()) {
    throw InputError(fmt::format(
        "{}:{}: truncated: the JSON stops before its end; was its writer killed, or the disk full?",
        source, line));
  }
  constexpr std::size_t shown_bytes = 40;
  const std::size_t line_start = text.substr(0, at).rfind('\n') + 1;
  const std::size_t first = std::max(line_start, at - std::min(at, shown_bytes));
  const std::string_view near = text.substr(first, 2 * shown_bytes);
  const std::string shown(trimmed(near.substr(0, near.find('\n'))));
  const bool has_comma = std::regex_search(shown, std::regex(R"(": *-?\d+,\d)"));
  throw InputError(fmt::format(
      "{}:{}: {}not valid JSON near {}{}", source, line, span.closed ? "" : "truncated, or ",
      excerpt(shown),
      has_comma ? "; its program's locale puts commas in numbers, so run it with LC_ALL=C" : ""));
}

}  // namespace gpugate::formats
