#include "render/files/markdown_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>

#include "render/text/columns.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

constexpr std::size_t longest_code_columns = 200;
constexpr std::size_t longest_prose_columns = 600;
constexpr std::size_t longest_command_bytes = 2000;

bool is_word_letter(char letter) {
  return static_cast<unsigned char>(letter) >= 0x80 || (letter >= '0' && letter <= '9') ||
         (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_plain_at(std::string_view word, std::size_t index) {
  const bool last = index + 1 == word.size();
  const bool before_letter = !last && is_word_letter(word[index + 1]);
  switch (word[index]) {
    case '_':
      return index > 0 && is_word_letter(word[index - 1]) && before_letter;
    case ':':  // not in an address or an emoji
      return last;
    case '%':  // GitLab links %name to a milestone
      return !before_letter;
    default:
      return is_word_letter(word[index]) ||
             std::string_view(",.;()'\"+-/=?").find(word[index]) != std::string_view::npos;
  }
}

bool is_plain_word(std::string_view word) {
  for (std::size_t index = 0; index < word.size(); ++index) {
    const std::string_view start = word.substr(index, 4);
    const bool address = start.ends_with('.') && start.find_first_not_of("wW") == 3;
    if (address || !is_plain_at(word, index)) {
      return false;
    }
  }
  return true;
}

// `lines` are printable, and each ends in a newline.
std::string fenced(std::string_view language, const std::string& lines) {
  std::string fence = "```";
  while (lines.find(fence) != std::string::npos) {
    fence += '`';
  }
  return fmt::format("{0}{1}\n{2}{0}\n", fence, language, lines);
}

}  // namespace

std::string markdown_code(std::string_view text) {
  const std::string safe = clipped(text, longest_code_columns);
  if (!safe.empty() && safe.find_first_of("`|<>") == std::string::npos) {
    return "`" + safe + "`";
  }
  // Renderers disagree on pipes and backticks in a code span; none reads markup in an entity.
  std::string html = "<code>";
  for (const char letter : safe) {
    if (letter == '<' || letter == '>') {
      html += letter == '<' ? "&lt;" : "&gt;";
    } else if (letter == '@') {
      html += "&#64;<wbr>";  // mail addresses are linked even here, unless a tag splits them
    } else if (is_word_letter(letter) || letter == ' ' || letter == '/' || letter == ',') {
      html += letter;
    } else {
      html += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return html + "</code>";
}

std::string markdown_prose(std::string_view text) {
  const std::string safe = clipped(text, longest_prose_columns);
  std::string prose;
  for (std::size_t start = 0; start < safe.size();) {
    const std::size_t end = std::min(safe.find(' ', start), safe.size());
    const std::string_view word = std::string_view(safe).substr(start, end - start);
    start = end + 1;
    if (word.empty()) {
      continue;
    }
    // At the start of a line, a sign could open a list or one of GitLab's quick actions.
    const bool opens_block = prose.empty() && !is_word_letter(word.front());
    prose += prose.empty() ? "" : " ";
    if (word == "->") {
      prose += "→";
    } else {
      prose += !opens_block && is_plain_word(word) ? std::string(word) : markdown_code(word);
    }
  }
  return prose;
}

std::string markdown_command(std::string_view command) {
  if (command.empty() || command.size() > longest_command_bytes) {
    return "";
  }
  return fenced("sh", printable(command) + '\n');
}

std::string markdown_diff(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) {
    text += clipped(line, longest_code_columns) + '\n';
  }
  return fenced("diff", text);
}

}  // namespace gpugate::render
