#include "render/render.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <array>
#include <cstdlib>

#include "render/files/documents.hpp"
#include "render/text/text.hpp"
#include "support/error.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

template <typename Subject>
struct OutputFormat {
  std::string_view name;
  std::string (*write)(const Subject&);
};

constexpr std::array<OutputFormat<Verdict>, 5> verdict_formats{{
    {"text", [](const Verdict& verdict) { return verdict_text(verdict, {}); }},
    {"brief", [](const Verdict& verdict) { return verdict_text(verdict, {.brief = true}); }},
    {"json", verdict_json},
    {"markdown", verdict_markdown},
    {"junit", verdict_junit},
}};

constexpr std::array<OutputFormat<History>, 2> history_formats{{
    {"text", history_text},
    {"json", history_json},
}};

std::vector<std::string> format_names(const auto& formats) {
  std::vector<std::string> names;
  for (const auto& format : formats) {
    names.emplace_back(format.name);
  }
  return names;
}

std::string write_as(const auto& formats, std::string_view name, const auto& subject) {
  for (const auto& format : formats) {
    if (format.name == name) {
      return format.write(subject);
    }
  }
  throw InputError(fmt::format("there is no format \"{}\"; the formats are {}", printable(name),
                               list_text(format_names(formats))));
}

}  // namespace

std::vector<std::string> verdict_format_names() { return format_names(verdict_formats); }

std::string render(const Verdict& verdict, std::string_view format, bool color) {
  return color && (format == "text" || format == "brief")
             ? verdict_text(verdict, {.color = true, .brief = format == "brief"})
             : write_as(verdict_formats, format, verdict);
}

std::vector<std::string> history_format_names() { return format_names(history_formats); }

std::string render(const History& history, std::string_view format) {
  return write_as(history_formats, format, history);
}

std::string format_for_reader(const std::string& format) {
  return format == "text" ? "brief" : format;
}

bool stdout_is_terminal() { return isatty(STDOUT_FILENO) == 1; }

bool stdout_wants_color() {
  const char* no_color = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return (no_color == nullptr || *no_color == '\0') && terminal != nullptr &&
         std::string_view(terminal) != "dumb" && stdout_is_terminal();
}

}  // namespace gpugate::render
