#include "storage/stored_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

#include "model/error.hpp"
#include "statistics/figure.hpp"
#include "storage/json.hpp"
#include "storage/text.hpp"

namespace gpugate {
namespace {

using nlohmann::json;
using RunProcesses = std::vector<const Process*>;

// In the order of `RowStatus`.
constexpr std::array<std::string_view, 4> stored_status_names{"measured", "error", "skipped",
                                                              "switched_off"};

// Seven digits are far finer than the noise of any benchmark.
double stored_figure(double seconds) { return *parse_number(fmt::format("{:.7g}", seconds)); }

bool belong_to_one_run(const Process& left, const Process& right) {
  return left.fingerprint == right.fingerprint &&
         left.started.has_value() == right.started.has_value() &&
         left.control_seconds.has_value() == right.control_seconds.has_value() &&
         std::ranges::equal(left.rows, right.rows, [](const Row& one, const Row& other) {
           return one.name == other.name && one.status == other.status;
         });
}

json stored_row(const RunProcesses& run, std::size_t place) {
  const Row& row = run.front()->rows[place];
  json object{{"name", row.name}};
  if (row.status == RowStatus::measured) {
    for (const Process* process : run) {
      object["seconds"].push_back(stored_figure(process_figure(process->rows[place])));
    }
  } else {
    object["status"] = stored_status_names.at(static_cast<std::size_t>(row.status));
    object["message"] = row.message;
  }
  if (row.host_bound) {
    object["host_bound"] = *row.host_bound;
  }
  if (row.bytes) {
    object["bytes"] = *row.bytes;
  }
  if (!row.tags.empty()) {
    object["tags"] = row.tags;
  }
  return object;
}

json stored_run(const RunProcesses& run) {
  json object{{"processes", run.size()},
              {"fingerprint", fingerprint_to_json(run.front()->fingerprint)},
              {"rows", json::array()}};
  for (const Process* process : run) {
    if (process->started) {
      object["dates"].push_back(format_timestamp(*process->started));
    }
    if (process->control_seconds) {
      object["control_seconds"].push_back(stored_figure(*process->control_seconds));
    }
  }
  for (std::size_t place = 0; place < run.front()->rows.size(); ++place) {
    object["rows"].push_back(stored_row(run, place));
  }
  return object;
}

const json::array_t& stored_list(const json& object, const char* key) {
  const json& list = object.at(key);
  if (!list.is_array()) {
    throw std::invalid_argument(fmt::format("\"{}\" is not a list", key));
  }
  return list.get_ref<const json::array_t&>();
}

const json& one_for_process(const json& object, const char* key, std::size_t index,
                            std::size_t processes) {
  const json::array_t& list = stored_list(object, key);
  if (list.size() != processes) {
    throw std::invalid_argument(fmt::format("a list of \"{}\" holds {} values for {} processes",
                                            key, list.size(), processes));
  }
  return list[index];
}

double stored_seconds(const json& value) {
  if (!value.is_number() || value.get<double>() <= 0) {
    throw std::invalid_argument(fmt::format("{} is not a time above zero", excerpt(value.dump())));
  }
  return value.get<double>();
}

Row restored_row(const json& object, std::size_t index, std::size_t processes) {
  Row row{.name = object.at("name").get<std::string>(),
          .message = object.value("message", ""),
          .tags = object.value("tags", Tags{})};
  const std::string status = object.value("status", "measured");
  const auto* const known = std::ranges::find(stored_status_names, status);
  if (known == stored_status_names.end()) {
    throw std::invalid_argument(fmt::format("{} is not a row's status", excerpt(status)));
  }
  row.status = static_cast<RowStatus>(known - stored_status_names.begin());
  if (row.status == RowStatus::measured) {
    row.repetition_seconds = {stored_seconds(one_for_process(object, "seconds", index, processes))};
  }
  if (object.contains("host_bound")) {
    row.host_bound = object.at("host_bound").get<bool>();
  }
  if (object.contains("bytes")) {
    row.bytes = object.at("bytes").get<double>();
  }
  return row;
}

// `cells` counts the rows of all processes so far: a short file must not unfold into a huge one.
void restore_run(const json& run, const std::string& source, std::vector<Process>& processes,
                 double& cells) {
  constexpr double most_cells = 5e6;
  constexpr double most_processes = 1e4;
  const auto stated = run.at("processes").get<double>();
  const json::array_t& rows = stored_list(run, "rows");
  cells += stated * static_cast<double>(rows.size());
  if (stated < 1 || stated + static_cast<double>(processes.size()) > most_processes ||
      cells > most_cells) {
    throw std::invalid_argument(
        "a run needs a process, and the limits are 10,000 processes and "
        "5,000,000 figures");
  }
  std::set<json> names;
  for (const json& row : rows) {
    if (!names.insert(row.at("name")).second) {
      throw std::invalid_argument(
          fmt::format("{} comes twice in one run", excerpt(row.value("name", ""))));
    }
  }
  const auto count = static_cast<std::size_t>(stated);
  for (std::size_t index = 0; index < count; ++index) {
    Process& process = processes.emplace_back();
    process.source = source;
    process.fingerprint = fingerprint_from_json(run.at("fingerprint"));
    if (run.contains("dates")) {
      process.started =
          parse_timestamp(one_for_process(run, "dates", index, count).get<std::string>());
    }
    if (run.contains("control_seconds")) {
      process.control_seconds =
          stored_seconds(one_for_process(run, "control_seconds", index, count));
    }
    for (const json& row : rows) {
      process.rows.push_back(restored_row(row, index, count));
    }
  }
}

}  // namespace

json runs_to_json(const std::vector<Process>& processes) {
  std::vector<RunProcesses> runs;
  for (const Process& process : processes) {
    const auto run = std::ranges::find_if(runs, [&](const RunProcesses& other) {
      return belong_to_one_run(*other.front(), process);
    });
    (run == runs.end() ? runs.emplace_back() : *run).push_back(&process);
  }
  json list = json::array();
  for (const RunProcesses& run : runs) {
    list.push_back(stored_run(run));
  }
  return list;
}

std::vector<Process> read_stored_runs(const json& document, std::string_view what,
                                      int newest_version, const std::string& source) {
  const auto format = document.find("format");
  if (format == document.end() || *format != fmt::format("gpugate-{}", what)) {
    throw InputError(
        fmt::format(R"({0}: not a gpugate {1}: its "format" is not "gpugate-{1}")", source, what));
  }
  require_version(document, newest_version, what, source);
  std::vector<Process> processes;
  try {
    double cells = 0;
    for (const json& run : stored_list(document, "runs")) {
      restore_run(run, source, processes, cells);
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: a damaged {}: {}", source, what, json_problem(error)));
  }
  return processes;
}

}  // namespace gpugate
