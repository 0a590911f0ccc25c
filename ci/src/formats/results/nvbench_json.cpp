#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formats/json/json.hpp"
#include "formats/results/google_benchmark.hpp"
#include "formats/results/nvbench.hpp"
#include "formats/results/readers.hpp"
#include "formats/results/row_names.hpp"
#include "support/error.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace gpugate::formats {
namespace {

using nlohmann::json;

// For a state that does not list its axes, where a space may also lie in an axis's name.
// "Device=0 T=U8 Size=2^20" becomes "/T=U8/Size=2^20". With one GPU its number says nothing.
std::string axes_path(const std::string& state_name, bool keep_device) {
  std::string path;
  for (std::string_view rest = trimmed(state_name); !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    if (keep_device || !word.starts_with("Device=")) {
      path += path.empty() || word.find('=') != std::string_view::npos ? '/' : ' ';
      path += word;
    }
    rest = trimmed(rest.substr(word.size()));
  }
  return path;
}

// The same by the state's axes. Its name rounds their real numbers, unless they are to be `exact`.
std::string axes_path(const std::string& state_name, const json& state, bool keep_device,
                      bool exact) {
  std::string rest = ' ' + state_name;
  std::string path;
  const NamedValues axes = named_values(state, "axis_values", "name");
  for (const auto& [name, axis] : axes | std::views::reverse) {
    const std::size_t start = rest.rfind(' ' + name + '=');
    if (start == std::string::npos) {
      return axes_path(state_name, keep_device);
    }
    const json& value = axis->at("value");
    const bool is_rounded = exact && axis->value("type", "") == "float64";
    path.insert(0, is_rounded
                       ? fmt::format("/{}={}", name,
                                     parse_number(value.is_string() ? value.get<std::string>()
                                                                    : value.dump())
                                         .value_or(NAN))
                       : '/' + rest.substr(start + 1));
    rest.resize(start);
  }
  return axes_path(rest, keep_device) + path;
}

Row row_of_state(const json& state) {
  Row row;
  for (const auto& [name, axis] : named_values(state, "axis_values", "name")) {
    const json& value = axis->at("value");
    row.tags[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  read_key(state, "other_processes", row.other_processes);
  if (state.contains("gpugate_error")) {
    row.status = RowStatus::error;
    row.message = state.at("gpugate_error");
  } else if (state.value("is_skipped", false)) {
    row.message = without_secrets(state.value("skip_reason", "no reason was given"));
    // NVBench skips a state whose benchmark throws.
    row.status =
        row.message.starts_with("Unexpected error") ? RowStatus::error : RowStatus::skipped;
  } else {
    read_summaries(state, row);
  }
  return row;
}

// Some drivers put the maker before these brands and some do not.
std::string device_model(const json& device) {
  const auto name = device.at("name").get<std::string>();
  const bool has_brand = name.starts_with("NVIDIA Quadro") || name.starts_with("NVIDIA Tesla");
  return has_brand ? name.substr(name.find(' ') + 1) : name;
}

// A file lists every card of its host, whether or not it was measured.
Fingerprint fingerprint_of_devices(const json& document, const std::set<json>& used) {
  std::vector<std::string> models;
  const json* card = nullptr;
  for (const json& device : document.at("devices")) {
    if (used.contains(device.at("id"))) {
      models.push_back(device_model(device));
      card = &device;
    }
  }
  if (card == nullptr) {
    return {};
  }
  if (std::ranges::adjacent_find(models, std::not_equal_to{}) != models.end()) {
    return {.gpu = fmt::format("{}", fmt::join(models, " + "))};
  }
  Fingerprint fingerprint{.gpu = models.front()};
  if (const double bytes = card->value("global_memory_size", 0.0); bytes > 0) {
    fingerprint.gpu_memory = fmt::format("{:.0f} MiB", std::floor(bytes / (1 << 20)));
  }
  if (card->contains("ecc_state")) {
    fingerprint.ecc = card->at("ecc_state") == true ? "on" : "off";
  }
  if (const double peak = card->value("global_memory_bus_bandwidth", 0.0); peak > 0) {
    fingerprint.peak_bytes_per_second = peak;
  }
  return fingerprint;
}

// What NVBench says of the card stays.
void add_gate_context(Process& process, ReportedContext context) {
  const Fingerprint own =
      std::exchange(process.fingerprint, fingerprint_of_context(context, process.source));
  for (const FingerprintField& field : fingerprint_fields) {
    if (!(own.*field.member).empty()) {
      process.fingerprint.*field.member = own.*field.member;
    }
  }
  process.fingerprint.peak_bytes_per_second = own.peak_bytes_per_second;
  process.started = parse_timestamp(context["date"]);
}

Process process_of_states(const json& document, const std::string& source) {
  const NamedValues benchmarks = named_values(document, "benchmarks", "name");
  std::set<json> devices;
  for (const auto& [name, benchmark] : benchmarks) {
    if (benchmark->contains("devices") && benchmark->at("devices").is_null()) {
      continue;  // it is CPU-only, and the device of its states is an unset number
    }
    for (const json& state : benchmark->at("states")) {
      if (const auto device = state.find("device");
          device != state.end() && device->is_primitive() && !device->is_null()) {
        devices.insert(*device);
      }
    }
  }
  Process process{.source = source, .fingerprint = fingerprint_of_devices(document, devices)};
  process.program =
      std::filesystem::path(document.value("/meta/argv/0"_json_pointer, "")).filename();
  const bool keep_device = devices.size() > 1;
  std::vector<std::string> names;
  for (const auto& [name, benchmark] : benchmarks) {
    const NamedValues states = named_values(*benchmark, "states", "name");
    std::unordered_map<std::string, int> counts;
    for (const auto& [state_name, state] : states) {
      ++counts[state_name];
    }
    for (const auto& [state_name, state] : states) {
      names.push_back(name + axes_path(state_name, *state, keep_device, counts[state_name] > 1));
      read_key(*state, "gpugate_name", names.back());
      process.rows.push_back(row_of_state(*state));
    }
  }
  number_namesakes(names);
  for (std::size_t index = 0; index < names.size(); ++index) {
    process.rows[index].name = std::move(names[index]);
  }
  if (document.contains("gpugate_context")) {
    add_gate_context(process, document.at("gpugate_context").get<ReportedContext>());
  }
  return process;
}

}  // namespace

bool is_nvbench_json(const ResultText& file) {
  return (file.has_key("devices") || file.has_key("meta")) && !file.has_key("context");
}

Process process_of_nvbench(const json& document, const std::string& source) {
  try {
    return process_of_states(document, source);
  } catch (const json::exception& error) {
    throw InputError(fmt::format("{}: not an NVBench result: {}", source, json_problem(error)));
  }
}

Process read_nvbench_json(const ResultText& file) {
  return process_of_nvbench(parse_json(*file.json, file.source), file.source);
}

}  // namespace gpugate::formats
