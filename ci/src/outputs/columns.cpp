#include "outputs/columns.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "model/utf8.hpp"
#include "model/wording.hpp"

namespace gpugate {
namespace {

std::size_t character_columns(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 8> wide{{{0x1100, 0x115F},
                                                               {0x2600, 0x27BF},
                                                               {0x2E80, 0xA4CF},
                                                               {0xAC00, 0xD7A3},
                                                               {0xF900, 0xFAFF},
                                                               {0xFE30, 0xFF60},
                                                               {0xFFE0, 0xFFE6},
                                                               {0x1F000, 0x3FFFD}}};
  const auto holds = [code](const auto& range) {
    return code >= range.first && code <= range.second;
  };
  return code >= wide.front().first && std::ranges::any_of(wide, holds) ? 2 : 1;
}

// The longest start of `text` that fits.
std::string_view fitting_start(std::string_view text, std::size_t columns) {
  std::size_t bytes = 0;
  for (std::size_t used = 0; bytes < text.size();) {
    const Utf8Character character = first_character(text.substr(bytes));
    used += character_columns(character.code);
    if (used > columns) {
      break;
    }
    bytes += character.bytes;
  }
  return text.substr(0, bytes);
}

// A character of a command, with the backslash that escapes it.
struct ShellLetter {
  std::string_view text;
  bool in_single_quotes = false;  // where it starts
};

std::vector<std::vector<ShellLetter>> shell_words(std::string_view command) {
  std::vector<std::vector<ShellLetter>> words(1);
  char quote = 0;
  while (!command.empty()) {
    const char letter = command.front();
    std::size_t bytes = first_character(command).bytes;
    if (letter == '\\' && quote != '\'' && command.size() > 1) {
      bytes += first_character(command.substr(1)).bytes;
    }
    if (letter == ' ' && quote == 0) {
      words.emplace_back();
    } else {
      words.back().push_back({command.substr(0, bytes), quote == '\''});
    }
    if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    }
    command.remove_prefix(bytes);
  }
  return words;
}

}  // namespace

std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) {
    const Utf8Character character = first_character(text);
    columns += character_columns(character.code);
    text.remove_prefix(character.bytes);
  }
  return columns;
}

std::string clipped(std::string_view text, std::size_t columns) {
  std::string safe = printable(text);
  if (fitting_start(safe, columns).size() == safe.size()) {
    return safe;
  }
  return std::string(fitting_start(safe, columns - 1)) + "…";
}

std::string wrapped(std::string_view lead, std::string_view text) {
  const std::string safe = printable(text);
  const std::size_t indent = columns_of(lead);
  std::string lines;
  std::string_view rest = safe;
  do {
    std::string_view line = fitting_start(rest, terminal_columns - indent);
    const std::size_t space = rest.substr(0, line.size() + 1).rfind(' ');
    if (line.size() < rest.size() && space != std::string_view::npos && space > 0) {
      line = line.substr(0, space);
    }
    lines += lines.empty() ? std::string(lead) : std::string(indent, ' ');
    lines += line;
    lines += '\n';
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', line.size()), rest.size()));
  } while (!rest.empty());
  return lines;
}

std::string wrapped_command(std::string_view lead, std::string_view command) {
  constexpr std::size_t room = terminal_columns - 2;  // a continuation takes two columns
  const std::string safe = printable(command);
  const std::size_t indent = columns_of(lead);
  std::string lines(lead);
  std::size_t used = indent;
  for (const std::vector<ShellLetter>& word : shell_words(safe)) {
    std::size_t columns = 0;
    for (const ShellLetter& letter : word) {
      columns += columns_of(letter.text);
    }
    if (lines.size() > lead.size()) {
      const bool fits = used + 1 + columns <= room;
      lines += fits ? " " : " \\\n" + std::string(indent, ' ');
      used = fits ? used + 1 : indent;
    }
    for (const ShellLetter& letter : word) {
      if (used + columns_of(letter.text) > room) {
        // Inside a word an indent would split it, and inside single quotes a backslash is text.
        lines += letter.in_single_quotes ? "'\\\n'" : "\\\n";
        used = 1;
      }
      lines += letter.text;
      used += columns_of(letter.text);
    }
  }
  return lines + "\n";
}

}  // namespace gpugate
