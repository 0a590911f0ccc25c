#include "formats/stored/experiment_file.hpp"

#include <fmt/ranges.h>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "formats/json/json.hpp"
#include "formats/json/model_json.hpp"
#include "formats/results/results.hpp"
#include "formats/stored/condensed_result.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::inline model {

GPUGATE_JSON_KEYS(Pattern, text, origin)
GPUGATE_JSON_KEYS(LimitRule, pattern, threshold, blind_limit)
GPUGATE_JSON_KEYS(Rename, from, to)
GPUGATE_JSON_KEYS(Waiver, pattern, reason, largest_change, expires)
GPUGATE_JSON_KEYS(KnownFailure, pattern, reason)
GPUGATE_JSON_KEYS(Policy, threshold, blind_limit, false_alarm_budget, limits, renames, removals,
                  waivers, known_failures, metrics)
GPUGATE_JSON_KEYS(Round, kind, processes, names, base_names, suspects)
GPUGATE_JSON_KEYS(Experiment, baseline_commit, why_not_rebuilt, processes, rounds, out_of_time,
                  interleaved, reference, reference_kind, machine, no_gpu_checked, command, policy,
                  base_policy, config_changes, day, shard, narrowed, left_out, listed, acceptances,
                  head_acceptances, how_to_accept, failures, base_failures, doubts, notes,
                  cpu_project)

}  // namespace gpugate::inline model

namespace gpugate::formats {
namespace {

constexpr int experiment_version = 1;
constexpr const char* experiment_file_name = "gpugate-experiment.json";

// Tells whether a side is the one that was measured, wherever it is read from.
std::string digest_of(const Side& side) {
  std::uint64_t hash = empty_hash;
  for (const Process& process : side.processes) {
    hash = stable_hash("\n", hash);
    for (const Row& row : process.rows) {
      hash = stable_hash(fmt::format("{} {};", row.name, fmt::join(row.repetition_seconds, " ")),
                         hash);
    }
  }
  return fmt::format("{:016x}", hash);
}

nlohmann::json places_of(const Side& side) {
  nlohmann::json places{{"digest", digest_of(side)}};
  for (const Process& process : side.processes) {
    places["rounds"].push_back(process.round);
  }
  return places;
}

void restore_places(Side& side, const nlohmann::json& places) {
  for (std::size_t index = 0; index < side.processes.size(); ++index) {
    side.processes[index].round = places.at("rounds").at(index);
  }
}

}  // namespace

void write_experiment(const std::filesystem::path& folder, const Experiment& experiment) {
  if (experiment.rounds.empty()) {
    return;  // the folder may still hold an earlier run's results, and their experiment
  }
  nlohmann::json document = experiment;
  document.update({{"format", "gpugate-experiment"},
                   {"version", experiment_version},
                   {"base", places_of(experiment.base)},
                   {"head", places_of(experiment.head)},
                   {"rebuilt", places_of(experiment.rebuilt)}});
  write_file(folder / experiment_file_name, dump_json(document));
}

void condense_large_results(const std::filesystem::path& folder, const Experiment& experiment) {
  constexpr std::uintmax_t most_bytes = 17'000'000;  // the plots take up to 3 MB more
  constexpr std::uintmax_t report_bytes_per_row = 3'000;
  std::vector<std::pair<std::filesystem::path, const Process*>> kept;
  std::uintmax_t bytes = report_bytes_per_row * row_names_in(experiment.head).size();
  for (const auto& [side, name] : {std::pair(&experiment.head, "head"),
                                   {&experiment.base, "base"},
                                   {&experiment.rebuilt, "base"}}) {
    for (const Process& process : side->processes) {
      // A base that was only read lies elsewhere, and is the user's.
      const auto file = folder / name / std::filesystem::path(process.source).filename();
      if (std::error_code absent; std::filesystem::equivalent(file, process.source, absent)) {
        bytes += std::filesystem::file_size(file);
        kept.emplace_back(file, &process);
      }
    }
  }
  if (bytes > most_bytes && find_program("gzip")) {
    for (const auto& [file, process] : kept) {
      condense_result(file, *process);
    }
  }
}

bool restore_experiment(Experiment& experiment, const std::filesystem::path& head) {
  const auto file = head / ".." / experiment_file_name;
  if (std::error_code absent; !std::filesystem::exists(file, absent)) {
    return false;
  }
  const nlohmann::json document = read_json(file);
  require_version(document, experiment_version, "experiment", file.string());
  try {
    if (document.at("base").at("digest") != digest_of(experiment.base) ||
        document.at("head").at("digest") != digest_of(experiment.head)) {
      return false;
    }
    if (const auto& places = document.at("rebuilt"); places.contains("rounds")) {
      experiment.rebuilt = read_side(head / "../base");
      if (places.at("digest") != digest_of(experiment.rebuilt)) {
        throw std::invalid_argument("the results of the baseline's commit have changed");
      }
      restore_places(experiment.rebuilt, places);
    }
    document.get_to(experiment);
    restore_places(experiment.base, document.at("base"));
    restore_places(experiment.head, document.at("head"));
    return true;
  } catch (const std::exception& error) {
    throw InputError(
        fmt::format("{}: a damaged experiment: {}; delete it to compare the results alone",
                    file.string(), json_problem(error)));
  }
}

}  // namespace gpugate::formats
