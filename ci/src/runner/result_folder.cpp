#include "runner/result_folder.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "evidence/evidence_json.hpp"
#include "readers/readers.hpp"
#include "storage/files.hpp"
#include "storage/json.hpp"
#include "verdict/pattern.hpp"

namespace gpugate {

void clear_results(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    return;
  }
  for (const auto& file : list_folder(folder)) {
    const std::string name = file.filename();
    if (name == evidence_file_name || matches("process-????*-*.json", name)) {
      std::filesystem::remove(file);
    }
  }
}

Process keep_result(const std::filesystem::path& folder, int number, const std::string& program,
                    const std::string& text) {
  const auto file = folder / fmt::format("process-{:04}-{}.json", number, program);
  if (!folder.empty()) {
    write_file(file, text);
  }
  return parse_process(text, file);
}

void keep_evidence(const std::filesystem::path& folder, const Evidence& evidence) {
  if (!folder.empty()) {
    write_file(folder / evidence_file_name,
               dump_json(evidence_to_json(evidence, EvidenceForm::full)));
  }
}

}  // namespace gpugate
