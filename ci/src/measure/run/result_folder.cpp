#include "measure/run/result_folder.hpp"

#include <fmt/format.h>
#include <utility>

#include "formats/evidence/evidence.hpp"
#include "formats/json/json.hpp"
#include "formats/results/results.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gpugate::measure {

namespace {

// A user's file may have such a name too. Every result that the gate keeps names a GPU, or "none".
bool is_kept_by_a_run(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  const bool is_evidence = file.filename() == formats::evidence_file_name;
  return text.find(is_evidence ? "\"traces\"" : "\"gpu\":") != std::string::npos;
}

}  // namespace

void clear_results(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    return;
  }
  for (const auto& file : list_folder(folder)) {
    const std::string name = file.filename();
    const bool is_named_so =
        name == formats::evidence_file_name || matches("process-????*-*.json", name);
    if ((is_named_so && is_kept_by_a_run(file)) ||
        (name.starts_with("process-") && formats::is_condensed_result(file))) {
      std::filesystem::remove(file);
    }
  }
}

Process keep_result(const std::filesystem::path& folder, int number, const std::string& program,
                    ResultFile result) {
  const auto file = folder / fmt::format("process-{:04}-{}.json", number, program);
  if (!folder.empty()) {
    if (std::filesystem::exists(file)) {
      throw InputError(fmt::format(
          "{}: gpugate did not write this file; move it, or give another --out", shown_path(file)));
    }
    write_file(file, result.text);
  }
  result.process.source = printable(file.string());
  return std::move(result.process);
}

void keep_evidence(const std::filesystem::path& folder, const Evidence& evidence) {
  // Ours went with the earlier results, so a file that is still there is the user's.
  if (!folder.empty() && !std::filesystem::exists(folder / formats::evidence_file_name)) {
    write_file(folder / formats::evidence_file_name, formats::dump_json(formats::evidence_to_json(
                                                         evidence, formats::EvidenceForm::full)));
  }
}

}  // namespace gpugate::measure
