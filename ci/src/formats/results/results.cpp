#include "formats/results/results.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <system_error>

#include "formats/evidence/evidence.hpp"
#include "formats/json/json.hpp"
#include "formats/results/readers.hpp"
#include "formats/results/row_names.hpp"
#include "formats/stored/baseline_file.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

struct ResultFormat {
  std::string_view name;
  bool (*recognises)(const ResultText&);
  Process (*read)(const ResultText&);
};

// The first that recognises a file reads it.
constexpr std::array<ResultFormat, 4> result_formats{{
    {"pytest-benchmark JSON", is_pytest_benchmark_json, read_pytest_benchmark_json},
    {"NVBench JSON", is_nvbench_json, read_nvbench_json},
    {"Google Benchmark JSON", is_google_benchmark_json, read_google_benchmark_json},
    {"Google Benchmark CSV", is_google_benchmark_csv, read_google_benchmark_csv},
}};

bool is_stored_text(const ResultText& file) {
  return file.has_key("format") && file.has_key("version") && !file.has_key("context");
}

[[noreturn]] void refuse_foreign_file(const ResultText& file) {
  const std::string_view text = trimmed(file.text);
  if (text.empty()) {
    throw InputError(fmt::format(
        "{}: the file is empty; did the program crash, or its filter match nothing?", file.source));
  }
  if (text.starts_with('{') || text.starts_with("[[")) {
    parse_json(text, file.source);  // says where it is cut off or malformed
  }
  if (text.substr(0, text.find('\n')).find("Device Name") != std::string_view::npos) {
    throw InputError(fmt::format(
        "{}: NVBench's CSV is not read; run the program with --json FILE.json", file.source));
  }
  std::vector<std::string> names;
  for (const ResultFormat& format : result_formats) {
    names.emplace_back(format.name);
  }
  const bool is_console_table = text.find(" Iterations") != std::string_view::npos;
  throw InputError(fmt::format(
      "{}: not a benchmark result: it starts with {}; the known formats are {}{}", file.source,
      excerpt(text.substr(0, std::min<std::size_t>(40, text.find_first_of("\r\n")))),
      list_text(names),
      is_console_table ? "; run the program with --benchmark_out=FILE.json" : ""));
}

Process read_surveyed(const ResultText& file) {
  if (is_stored_text(file)) {
    throw InputError(fmt::format(
        "{}: a stored baseline or history entry, not one process's result; keep it out of folders "
        "of results",
        file.source));
  }
  if (file.has_key("verdict")) {
    throw InputError(fmt::format("{}: a verdict, not a benchmark result", file.source));
  }
  for (const ResultFormat& format : result_formats) {
    if (format.recognises(file)) {
      return format.read(file);
    }
  }
  refuse_foreign_file(file);
}

Side read_result_folder(const std::filesystem::path& folder) {
  Side side{.label = folder.string()};
  for (const std::filesystem::path& path : list_result_files(folder)) {
    side.processes.push_back(read_process(path));
  }
  if (side.processes.empty()) {
    throw InputError(
        fmt::format("{}: this folder holds no .json or .csv result file", printable(side.label)));
  }
  separate_programs(side.processes);
  if (const auto evidence = folder / evidence_file_name; std::filesystem::exists(evidence)) {
    side.evidence = read_evidence_file(evidence);
  }
  return side;
}

}  // namespace

Process parse_process(std::string_view text, const std::string& source) {
  return read_surveyed(survey_text(text, printable(source)));
}

Process read_process(const std::filesystem::path& path) {
  return is_condensed_result(path) ? read_condensed_result(path)
                                   : parse_process(read_text(path), path.string());
}

std::vector<std::filesystem::path> list_result_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths = list_folder(folder);
  std::erase_if(paths, [](const std::filesystem::path& path) {
    std::string ending = path.extension().string();
    std::ranges::transform(ending, ending.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return (ending != ".json" && ending != ".csv" && !is_condensed_result(path)) ||
           path.filename() == evidence_file_name || std::filesystem::is_directory(path);
  });
  return paths;
}

Side read_side(const std::filesystem::path& path) {
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    return read_result_folder(path);
  }
  if (is_condensed_result(path)) {
    return {.label = path.string(), .processes = {read_process(path)}};
  }
  const std::string text = read_text(path);
  const ResultText file = survey_text(text, printable(path.string()));
  if (is_stored_text(file)) {
    return baseline_from_json(parse_json(*file.json, file.source), path.string());
  }
  Side side{.label = path.string()};
  side.processes.push_back(read_surveyed(file));
  return side;
}

bool is_stored_file(const std::filesystem::path& path) {
  return !is_condensed_result(path) &&
         is_stored_text(survey_text(read_text(path), printable(path.string())));
}

}  // namespace gpugate::formats
