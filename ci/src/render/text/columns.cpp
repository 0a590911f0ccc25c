#include "render/text/columns.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <utility>

#include "support/shell.hpp"
#include "support/text.hpp"
#include "support/utf8.hpp"

namespace gpugate::render {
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

// The word quoted for a shell, in pieces of at most `columns` that join into it again.
std::vector<std::string> quoted_pieces(std::string_view word, std::size_t columns) {
  std::vector<std::string> pieces;
  do {
    std::size_t room = columns;
    while (columns_of(shell_quote(fitting_start(word, room))) > columns) {
      --room;
    }
    const std::string_view piece = fitting_start(word, room);
    pieces.push_back(shell_quote(piece));
    word.remove_prefix(piece.size());
  } while (!word.empty());
  return pieces;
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
    const std::size_t joint = line.find_last_of("/_,");  // of a name that fills a line
    if (line.size() < rest.size() && space != std::string_view::npos && space > 0) {
      line = line.substr(0, space);
    } else if (line.size() < rest.size() && joint != std::string_view::npos) {
      line = line.substr(0, joint + 1);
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
  const auto words = shell_words(printable(command));
  if (!words) {
    return wrapped(lead, command);
  }
  const std::size_t indent = columns_of(lead);
  std::string lines(lead);
  std::size_t used = indent;
  for (const ShellWord& word : *words) {
    const auto pieces = columns_of(word.written) <= room - indent
                            ? std::vector{word.written}
                            : quoted_pieces(word.text, room - indent);
    if (&word != &words->front()) {
      const bool fits = used + 1 + columns_of(pieces.front()) <= room;
      lines += fits ? " " : " \\\n" + std::string(indent, ' ');
      used = fits ? used + 1 : indent;
    }
    lines += fmt::format("{}", fmt::join(pieces, "\\\n"));  // an indent would split the word
    used = (pieces.size() == 1 ? used : 0) + columns_of(pieces.back());
  }
  return lines + "\n";
}

}  // namespace gpugate::render
