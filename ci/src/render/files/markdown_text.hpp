#pragma once

#include <string>
#include <string_view>
#include <vector>

// Foreign text in Markdown. GitHub and GitLab make no link, mention, emoji or formula inside code,
// so whatever could be markup becomes code. Long text is cut, which bounds a comment's size.
namespace gpugate::render {

// Inline code that is safe in a table's cell too.
std::string markdown_code(std::string_view text);

// Plain words stay as they are, and every other word becomes inline code.
std::string markdown_prose(std::string_view text);

// A fenced block of lines that start with "-" or "+".
std::string markdown_diff(const std::vector<std::string>& lines);

// A fenced block that ends in a newline. A command is never cut: one too long is left out.
std::string markdown_command(std::string_view command);

}  // namespace gpugate::render
