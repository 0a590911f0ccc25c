#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "baseline/baseline.hpp"
#include "baseline/moves.hpp"
#include "model/error.hpp"
#include "model/machine_class.hpp"
#include "model/wording.hpp"
#include "storage/files.hpp"
#include "storage/side_machine.hpp"
#include "storage/text.hpp"

namespace gpugate {
namespace {

struct FolderEntry {
  std::filesystem::path file;
  Side baseline;
  Fingerprint machine;
  std::string problem;  // why it cannot be read
};

std::vector<FolderEntry> read_baseline_folder(const std::filesystem::path& folder) {
  std::vector<FolderEntry> entries;
  if (!std::filesystem::exists(folder)) {
    return entries;
  }
  for (const std::filesystem::path& file : list_folder(folder)) {
    if (file.extension() != ".json") {
      continue;
    }
    FolderEntry& entry = entries.emplace_back();
    entry.file = file;
    try {
      entry.baseline = read_baseline(file);
      entry.machine = machine_of(entry.baseline.processes);
    } catch (const InputError& error) {
      entry.problem = error.what();
    }
  }
  return entries;
}

std::string machine_words(const Fingerprint& machine) {
  if (!has_gpu(machine)) {
    return machine.cpu.empty() ? "an unknown machine" : printable(machine.cpu) + " with no GPU";
  }
  std::string words = machine.gpu;
  if (!machine.mig.empty() && machine.mig != "off") {
    words += " as MIG " + machine.mig;
  }
  return printable(machine.power_limit.empty() ? words : words + " at " + machine.power_limit);
}

std::string recording_words(const Side& baseline) {
  std::set<std::string> commits;
  std::optional<std::chrono::sys_seconds> latest;
  for (const Process& process : baseline.processes) {
    latest = std::max(latest, process.started);
    if (const std::string& commit = process.fingerprint.commit; !commit.empty()) {
      const bool loses_mark = commit.size() > 40 && commit.ends_with("-dirty");
      commits.insert(printable(commit.substr(0, 12)) + (loses_mark ? "-dirty" : ""));
    }
  }
  std::string words = fmt::format("{} from {}", count_text(typical_seconds(baseline).size(), "row"),
                                  count_text(baseline.processes.size(), "process", "processes"));
  if (latest) {
    words += ", recorded " + format_timestamp(*latest).substr(0, 10);
  }
  if (!commits.empty()) {
    words += ", at " + list_text({commits.begin(), commits.end()}, 3);
  }
  return words;
}

std::string build_words(const Fingerprint& machine) {
  std::string words;
  for (const FingerprintField& field : fingerprint_fields) {
    const bool is_shown = field.key == "driver" || field.key == "cuda" || field.key == "compiler";
    if (is_shown && !(machine.*field.member).empty()) {
      words += fmt::format("{}{} {}", words.empty() ? "" : "; ", field.title,
                           printable(machine.*field.member));
    }
  }
  return words;
}

}  // namespace

BaselineSearch find_baseline(const std::filesystem::path& folder, const Fingerprint& machine) {
  const std::string wanted = machine_class(machine);
  std::vector<std::filesystem::path> matches;
  std::vector<std::string> others;
  for (const FolderEntry& entry : read_baseline_folder(folder)) {
    const std::string name = printable(entry.file.filename().string());
    if (!entry.problem.empty()) {
      if (entry.file.stem() == wanted) {
        throw InputError(entry.problem + "; mend or delete the file");
      }
      others.insert(others.begin(), name + " cannot be read");
    } else if (machine_class(entry.machine) == wanted) {
      matches.push_back(entry.file);
    } else {
      const bool is_near = has_gpu(machine) && entry.machine.gpu == machine.gpu;
      others.insert(is_near ? others.begin() : others.end(),
                    fmt::format("{} is for {}", name, machine_words(entry.machine)));
    }
  }
  if (matches.size() > 1) {
    throw InputError(fmt::format("{} and {} are both baselines for {}; keep one",
                                 printable(matches[0].string()), printable(matches[1].string()),
                                 machine_words(machine)));
  }
  if (!matches.empty()) {
    return {.file = matches.front()};
  }
  return {.why_not = fmt::format("there is no baseline for {}{}", machine_words(machine),
                                 others.empty() ? "" : " (" + list_text(others, 3) + ")")};
}

bool holds_gpu_baseline(const std::filesystem::path& folder) {
  return std::ranges::any_of(read_baseline_folder(folder), has_gpu, &FolderEntry::machine);
}

std::string list_baselines(const std::filesystem::path& folder) {
  std::string text;
  for (const FolderEntry& entry : read_baseline_folder(folder)) {
    text += printable(entry.file.filename().string()) + '\n';
    if (!entry.problem.empty()) {
      text += fmt::format("  cannot be read: {}\n", entry.problem);
      continue;
    }
    for (const std::string& line : {machine_words(entry.machine), recording_words(entry.baseline),
                                    build_words(entry.machine)}) {
      text += line.empty() ? "" : "  " + line + '\n';
    }
  }
  if (text.empty()) {
    return fmt::format("No baselines in {}; record one with \"gpugate baseline record\".\n",
                       printable(folder.string()));
  }
  return text;
}

}  // namespace gpugate
