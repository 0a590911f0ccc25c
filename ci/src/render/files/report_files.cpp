#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <system_error>
#include <utility>

#include "render/files/report.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace gpugate::render {
namespace {

// Each file of a report, and text that every release has written into it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> report_files{{
    {"verdict.json", "\"benchmarks\":"},
    {"history.json", "\"trends\":"},
    {page_name, "gpugate</title>"},
    {"summary.md", "❌ gpugate: "},
    {"summary.md", "⛔ gpugate: "},
    {"summary.md", "⚠️ gpugate: "},
    {"summary.md", "✅ gpugate: "},
    {"junit.xml", "<testsuites name=\"gpugate"},
}};

bool is_foreign(const std::filesystem::path& file) {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) {
    return false;
  }
  // The default folder is the gate's own, and even a damaged report there may go.
  const auto folder = std::filesystem::absolute(file).lexically_normal().parent_path();
  if (folder.string().ends_with("/build/report") && file.filename() != "history.json") {
    return false;
  }
  const std::string text = read_file(file);
  return !text.empty() && std::ranges::none_of(report_files, [&](const auto& known) {
    return file.filename() == known.first && text.find(known.second) != std::string::npos;
  });
}

}  // namespace

void require_own_files(const std::filesystem::path& folder,
                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (is_foreign(folder / name)) {
      throw InputError(fmt::format(
          "{}: gpugate did not write this file, and the report would replace it; move it, or give "
          "another --out",
          shown_path(folder / name)));
    }
  }
}

void remove_report(const std::filesystem::path& folder, bool in_job) {
  for (const auto& [name, mark] : report_files) {
    if (std::error_code ignored; in_job || !is_foreign(folder / name)) {
      std::filesystem::remove(folder / name, ignored);
    }
  }
}

// Each plot names its maker in its first bytes.
void remove_old_plots(const std::filesystem::path& folder) {
  constexpr std::size_t metadata_bytes = 2048;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "plots", no_folder)) {
    const std::filesystem::path& file = entry.path();
    if (entry.is_regular_file() && (file.extension() == ".svg" || file.extension() == ".png") &&
        read_file(file).substr(0, metadata_bytes).find("gpugate_report") != std::string::npos) {
      std::filesystem::remove(file);
    }
  }
}

}  // namespace gpugate::render
