#include <fmt/format.h>
#include <system_error>

#include "formats/stored/verdict_json.hpp"
#include "support/files.hpp"

namespace gpugate::formats {
namespace {

void find_verdict_files(const std::filesystem::path& folder,
                        std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& entry : list_folder(folder)) {
    if (entry.filename() == "verdict.json") {
      files.push_back(entry);
    } else if (is_directory(symlink_status(entry))) {
      find_verdict_files(entry, files);
    }
  }
}

std::vector<std::filesystem::path> verdict_files_in(const std::filesystem::path& folder,
                                                    const std::filesystem::path& out_folder) {
  const auto is_own_output = [&](const std::filesystem::path& file) {
    std::error_code absent;
    return equivalent(file, out_folder / "verdict.json", absent);
  };
  std::vector<std::filesystem::path> files;
  find_verdict_files(folder, files);
  std::erase_if(files, is_own_output);
  if (files.empty()) {
    files = list_folder(folder);
    std::erase_if(files, [&](const std::filesystem::path& file) {
      return file.extension() != ".json" || is_own_output(file);
    });
  }
  return files;
}

}  // namespace

std::vector<VerdictPart> read_verdict_parts(const std::vector<std::filesystem::path>& paths,
                                            const std::filesystem::path& out_folder) {
  std::vector<VerdictPart> parts;
  for (const std::filesystem::path& path : paths) {
    const auto files = is_directory(path) ? verdict_files_in(path, out_folder) : std::vector{path};
    for (const std::filesystem::path& file : files) {
      parts.push_back({file.string(), read_verdict(file)});
    }
    if (files.empty()) {
      parts.push_back(
          {path.string(),
           {.verdict = Outcome::broken,
            .failures = {plain(fmt::format("{} holds no verdict.json", path.string()))}}});
    }
  }
  return parts;
}

}  // namespace gpugate::formats
