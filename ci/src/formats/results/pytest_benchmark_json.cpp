#include <fmt/format.h>
#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "formats/json/json.hpp"
#include "formats/results/google_benchmark.hpp"
#include "formats/results/readers.hpp"
#include "support/error.hpp"

namespace gpugate::formats {
namespace {

using nlohmann::json;

// "tests/test_sum.py::test_loop[100]" becomes "test_sum::test_loop[100]", as in a check.
std::string without_folder(const std::string& full_name) {
  const std::size_t end = full_name.find("::");
  return end == std::string::npos
             ? full_name
             : std::filesystem::path(full_name.substr(0, end)).stem().string() +
                   full_name.substr(end);
}

// The parameters as tags, where each is a plain value.
std::string label_of_parameters(const json& parameters) {
  std::string label;
  for (const auto& [name, value] : parameters.items()) {
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (!value.is_primitive() || text.empty() || text.find_first_of(" =[") != std::string::npos) {
      return {};
    }
    label += fmt::format("{}={} ", name, text);
  }
  return label;
}

ReportedContext context_of_run(const json& document) {
  const auto text_at = [&](const char* place) {
    const json value = document.value(json::json_pointer(place), json());
    return value.is_string() ? value.get<std::string>() : "";
  };
  return {{"host_name", text_at("/machine_info/node")},
          {"cpu", text_at("/machine_info/cpu/brand_raw")},
          {"compiler", text_at("/machine_info/python_implementation") + ' ' +
                           text_at("/machine_info/python_version")},
          {"date", text_at("/datetime")}};
}

BenchmarkReport report_of_run(const json& document, const std::string& source) {
  BenchmarkReport report{.source = source, .context = context_of_run(document)};
  std::map<std::string, int> uses;
  for (const json& benchmark : document.at("benchmarks")) {
    ++uses[without_folder(benchmark.at("fullname"))];
  }
  for (const json& benchmark : document.at("benchmarks")) {
    const std::string full_name = benchmark.at("fullname");
    const std::string name = without_folder(full_name);
    // A saved run has no single rounds, so the quartiles stand for repetitions.
    for (const char* quartile : {"q1", "median", "q3"}) {
      const json& seconds = benchmark.at("stats").at(quartile);
      report.add_row() = {.name = uses[name] == 1 ? name : full_name,
                          .time_unit = "s",
                          .label = label_of_parameters(benchmark.value("params", json())),
                          .type = RunType::iteration,
                          .real_time = seconds.is_null() ? NAN : seconds.get<double>()};
    }
  }
  return report;
}

}  // namespace

bool is_pytest_benchmark_json(const ResultText& file) { return file.has_key("machine_info"); }

Process read_pytest_benchmark_json(const ResultText& file) {
  // Each round's time can make the file huge.
  const json document = parse_json(*file.json, file.source, [](int, auto event, const json& value) {
    return event != json::parse_event_t::key || value != "data";
  });
  try {
    return process_of_report(report_of_run(document, file.source));
  } catch (const json::exception& error) {
    throw InputError(
        fmt::format("{}: not a pytest-benchmark result: {}", file.source, json_problem(error)));
  }
}

}  // namespace gpugate::formats
