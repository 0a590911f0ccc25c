#include "runner/result_text.hpp"

#include <unistd.h>

#include <array>
#include <chrono>
#include <climits>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "readers/readers.hpp"
#include "storage/json.hpp"
#include "storage/text.hpp"

namespace gpugate {
namespace {

std::string this_host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

void annotate_context(nlohmann::json& context, const Annotation& annotation) {
  const auto offer = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) {
      context.emplace(key, value);
    }
  };
  for (const auto& field : fingerprint_fields) {
    if (field.member != &Fingerprint::host_id) {
      offer(field.key, annotation.fingerprint.*field.member);
    }
  }
  if (const auto optimized = annotation.fingerprint.optimized) {
    offer("optimized", *optimized ? "true" : "false");
  }
  offer("machine", annotation.machine);
  offer("host_name", this_host_name());
  offer("date", format_timestamp(floor<std::chrono::seconds>(std::chrono::system_clock::now())));
}

void spell_out_name(nlohmann::json& row, const SuiteProgram& program) {
  const auto name = row_name_of(row.value("run_name", row.value("name", "")));
  if (!program.shared_names.contains(name)) {
    return;
  }
  for (const char* key : {"name", "run_name"}) {
    if (row.contains(key)) {
      row[key] = program.label + ':' + row.value(key, "");
    }
  }
}

}  // namespace

bool is_harness_result(const std::string& text) {
  return text.find("\"gpugate_harness\"") != std::string::npos;
}

std::string annotated_result(const std::string& text, const SuiteProgram& program,
                             const Annotation& annotation) {
  const bool plain = !is_harness_result(text);
  if (!plain && program.shared_names.empty()) {
    return text;
  }
  auto document = parse_json(text, program.label);
  if (plain) {
    annotate_context(document["context"], annotation);
  }
  for (auto& row : document["benchmarks"]) {
    spell_out_name(row, program);
    if (plain && annotation.other_processes > 0) {
      row["other_processes"] = annotation.other_processes;
    }
  }
  return dump_json(document);
}

std::string failure_result(const std::vector<std::string>& benchmarks, const std::string& message,
                           const std::string& cut_short) {
  auto rows = nlohmann::json::array();
  for (const auto& benchmark : benchmarks) {
    rows.push_back({{"name", benchmark},
                    {"run_name", benchmark},
                    {"run_type", "iteration"},
                    {"error_occurred", true},
                    {"error_message", message}});
  }
  const auto start = cut_short.substr(0, cut_short.find(R"("benchmarks")"));
  auto document = nlohmann::json::object({{"context", nlohmann::json::object()}});
  try {
    const auto closed = start + R"("benchmarks": []})";
    parse_process(closed, "");
    document = parse_json(closed, "");
  } catch (const InputError&) {
    document["context"]["note"] = "the program wrote no context";
  }
  document["benchmarks"] = rows;
  return dump_json(document);
}

bool has_reported(const std::string& text, const std::string& console,
                  const std::string& benchmark) {
  return text.find(nlohmann::json(decode_text(benchmark)).dump()) != std::string::npos ||
         console.find('\n' + benchmark + ' ') != std::string::npos;
}

}  // namespace gpugate
