#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/json/json_scan.hpp"
#include "model/results.hpp"

namespace gpugate::formats {

// A file's text, as every format's reader gets it.
struct ResultText {
  std::string source;  // for messages
  std::string_view text;
  std::optional<JsonSpan> json;  // its document, apart from the log lines around it

  [[nodiscard]] bool has_key(std::string_view key) const { return json && json->has_key(key); }
};

// Throws `InputError` where the text holds two documents.
ResultText survey_text(std::string_view text, const std::string& source);

// Each format has a quick test and a reader, which throws `InputError`.

bool is_google_benchmark_json(const ResultText& file);
Process read_google_benchmark_json(const ResultText& file);

bool is_google_benchmark_csv(const ResultText& file);
Process read_google_benchmark_csv(const ResultText& file);

bool is_pytest_benchmark_json(const ResultText& file);
Process read_pytest_benchmark_json(const ResultText& file);

bool is_nvbench_json(const ResultText& file);
Process read_nvbench_json(const ResultText& file);

}  // namespace gpugate::formats
