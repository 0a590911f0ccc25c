#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <vector>

#include "formats/evidence/evidence.hpp"
#include "formats/json/json.hpp"
#include "render/files/markdown_text.hpp"
#include "render/text/text.hpp"
#include "support/kernel_name.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::render {
namespace {

constexpr int inspection_version = 1;

std::string inspection_headline(const Inspection& inspection) {
  const std::size_t warned = inspection.kernels_with_warnings();
  return fmt::format(
      "{} new spills or narrower accesses: {} changed, {} the same, {} added, {} removed.",
      warned == 0 ? "No kernel has" : count_text(warned, "kernel has", "kernels have"),
      inspection.changed.size(), inspection.same.size(), inspection.added.size(),
      inspection.removed.size());
}

std::string changed_kernel_title(const KernelChange& kernel) {
  const std::string now = short_kernel_name(kernel.name);
  const std::string before = kernel.base_name.empty() ? now : short_kernel_name(kernel.base_name);
  if (before != now) {
    return printable(fmt::format("{} (was {})", now, before));
  }
  return printable(kernel.base_name.empty() ? now : now + " (with a new signature)");
}

std::string short_names_text(const std::vector<std::string>& names) {
  constexpr std::size_t most_names = 10;
  std::vector<std::string> short_names(names.size());
  std::ranges::transform(names, short_names.begin(), short_kernel_name);
  return list_text(short_names, most_names);
}

std::vector<std::string> closing_lines(const Inspection& inspection) {
  std::vector<std::string> lines;
  if (!inspection.architectures.empty()) {
    lines.push_back("Compared: " +
                    list_text(inspection.architectures, inspection.architectures.size()));
  }
  if (!inspection.added.empty()) {
    lines.push_back("Added: " + short_names_text(inspection.added));
  }
  if (!inspection.removed.empty()) {
    lines.push_back("Removed: " + short_names_text(inspection.removed));
  }
  for (const auto& gap : inspection.gaps) {
    lines.push_back("Note: " + gap);
  }
  return lines;
}

}  // namespace

std::string inspection_text(const Inspection& inspection) {
  std::string text = inspection_headline(inspection) + '\n';
  for (const auto& kernel : inspection.changed) {
    text += '\n' + changed_kernel_title(kernel) + '\n';
    for (const auto& warning : kernel.warnings) {
      text += "  warning: " + printable(warning) + '\n';
    }
    for (const auto& note : kernel.notes) {
      text += "  " + printable(note) + '\n';
    }
  }
  const auto closing = closing_lines(inspection);
  text += closing.empty() ? "" : "\n";
  for (const auto& line : closing) {
    text += printable(line) + '\n';
  }
  return text;
}

std::string inspection_markdown(const Inspection& inspection) {
  constexpr std::size_t most_rows = 100;  // so that it fits a pull-request comment
  std::string text = "## Compiled kernels\n\n" + inspection_headline(inspection) + '\n';
  text += inspection.changed.empty() ? "" : "\n| kernel | differences |\n|---|---|\n";
  for (std::size_t i = 0; i < std::min(inspection.changed.size(), most_rows); ++i) {
    const KernelChange& kernel = inspection.changed[i];
    std::string cell;
    for (const auto& warning : kernel.warnings) {
      cell += "**" + markdown_prose(warning) + "**; ";
    }
    for (const auto& note : kernel.notes) {
      cell += markdown_prose(note) + (&note == &kernel.notes.back() ? "" : "; ");
    }
    text += fmt::format("| {} | {} |\n", markdown_code(changed_kernel_title(kernel)), cell);
  }
  if (inspection.changed.size() > most_rows) {
    text += fmt::format("\nAnd {}.\n",
                        count_text(inspection.changed.size() - most_rows, "more kernel"));
  }
  for (const auto& line : closing_lines(inspection)) {
    text += '\n' + markdown_prose(line) + '\n';
  }
  return text;
}

std::string inspection_json(const Inspection& inspection) {
  nlohmann::json changed = nlohmann::json::array();
  for (const auto& kernel : inspection.changed) {
    changed.push_back({{"name", kernel.name},
                       {"base_name", kernel.base_name.empty() ? kernel.name : kernel.base_name},
                       {"warnings", kernel.warnings},
                       {"notes", kernel.notes},
                       {"base", formats::compiled_kernel_to_json(kernel.base)},
                       {"head", formats::compiled_kernel_to_json(kernel.head)}});
  }
  return formats::dump_json({{"version", inspection_version},
                             {"kernels_with_warnings", inspection.kernels_with_warnings()},
                             {"changed", changed},
                             {"same", inspection.same.size()},
                             {"added", inspection.added},
                             {"removed", inspection.removed},
                             {"architectures", inspection.architectures},
                             {"gaps", inspection.gaps}});
}

}  // namespace gpugate::render
