#include "detail/host/names.hpp"

#include <algorithm>

#include "gpugate/harness/call_site.hpp"

namespace gpugate::harness {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         is_digit(letter);
}

std::string_view first_argument_of(std::string_view text) {
  int brackets = 0;
  int angles = 0;  // within brackets, `<` and `>` may compare
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '(' || letter == '[' || letter == '{') {
      ++brackets;
    } else if (letter == ')' || letter == ']' || letter == '}') {
      --brackets;
    } else if (brackets > 0) {
      continue;
    } else if (const auto pair = text.substr(at, 2); pair == "<<" || pair == "<=" || pair == "->") {
      ++at;
    } else if (letter == '<') {
      ++angles;
    } else if (letter == '>') {
      --angles;
    } else if (letter == ',' && angles <= 0) {
      return text.substr(0, at);
    }
  }
  return text;
}

// So that formatting the source renames no row. `unsigned int` keeps its space.
std::string without_needless_spaces(std::string_view text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != ' ' || (!kept.empty() && is_word_letter(kept.back()) && at + 1 < text.size() &&
                            is_word_letter(text[at + 1]))) {
      kept += text[at];
    }
  }
  return kept;
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_letter);
}

std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

std::string function_name_in(const char* arguments) {
  std::string name = without_needless_spaces(first_argument_of(arguments));
  while (name.starts_with('(') && name.ends_with(')')) {
    name = name.substr(1, name.size() - 2);
  }
  return name.erase(0, name.find_first_not_of("&:"));
}

}  // namespace gpugate::harness
