#include <fmt/format.h>
#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/results/csv.hpp"
#include "formats/results/google_benchmark.hpp"
#include "formats/results/readers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace gpugate::formats {
namespace {

struct CsvHeader {
  std::vector<std::string> columns;
  char separator = ',';

  // `columns.size()` where there is none.
  [[nodiscard]] std::size_t place_of(std::string_view column) const {
    return static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
  }
  [[nodiscard]] bool has(std::string_view column) const {
    return place_of(column) < columns.size();
  }
};

// Spreadsheets save with the last two.
std::optional<CsvHeader> header_in(std::string_view line) {
  if (line.find("real_time") == std::string_view::npos) {
    return std::nullopt;
  }
  for (const char separator : {',', ';', '\t'}) {
    std::string_view rest = line;
    CsvHeader header{.columns = take_csv_record(rest, separator).fields, .separator = separator};
    if (header.has("name") && header.has("iterations") && header.has("real_time")) {
      return header;
    }
  }
  return std::nullopt;
}

// Above the header, the library prints the date and each custom context entry as "key: value".
void note_context_line(ReportedContext& context, std::string_view line) {
  const std::size_t colon = line.find(": ");
  if (parse_timestamp(std::string{line})) {
    context["date"] = line;
  } else if (colon != std::string_view::npos) {
    context[std::string{line.substr(0, colon)}] = line.substr(colon + 2);
  }
}

class CsvRows {
 public:
  CsvRows(const ResultText& file, CsvHeader header)
      : file_{file},
        header_{std::move(header)},
        name_{header_.place_of("name")},
        iterations_{header_.place_of("iterations")},
        // Error rows stop short of the counters.
        least_fields_{std::min(header_.columns.size(), header_.place_of("error_message") + 1)} {
    for (const std::string& column : header_.columns) {
      is_namesake_.push_back(header_.place_of(column) < is_namesake_.size());
    }
  }

  void read(std::string_view rest, BenchmarkReport& report) const {
    while (!rest.empty()) {
      const std::string_view from = rest;
      std::string_view line = take_line(rest);
      if (header_in(line)) {
        fail(from, "a second header; one file is one process, so put each result in its own");
      }
      const bool is_cut_off = line.size() == from.size();
      if (is_row(take_csv_record(line, header_.separator), is_cut_off)) {
        rest = from;
        CsvRecord record = take_csv_record(rest, header_.separator);
        const bool lacks_counters = record.fields.size() < header_.columns.size();
        ReportedRow& row = report.add_row();
        add_row(std::move(record), from, row);
        if (is_cut_off && lacks_counters && !row.failed && !row.skipped) {
          fail(from, "truncated: the row stops before its last counter");
        }
      }
    }
  }

 private:
  // Anything else is a log line.
  [[nodiscard]] bool is_row(const CsvRecord& line, bool is_cut_off) const {
    const std::vector<std::string>& fields = line.fields;
    if (fields.size() <= std::max(name_, iterations_)) {
      return line.quoted && (is_cut_off || !line.closed);
    }
    return !fields[name_].empty() && (line.quoted || fields.size() >= least_fields_ ||
                                      (fields.size() > 2 && parse_number(fields[iterations_])));
  }

  void add_row(CsvRecord record, std::string_view from, ReportedRow& row) const {
    if (!record.closed || record.fields.size() < least_fields_) {
      fail(from, fmt::format("truncated: the row stops in field {} of {}", record.fields.size(),
                             header_.columns.size()));
    }
    for (std::size_t place = 0; place < std::min(record.fields.size(), header_.columns.size());
         ++place) {
      std::string& field = record.fields[place];
      // A counter may be named like one of the library's columns, or like its "threads".
      if (field.empty() || is_namesake_[place] || header_.columns[place] == "threads") {
        continue;
      }
      if (header_.columns[place] == "real_time") {
        if (header_.separator == ';') {
          std::ranges::replace(field, ',', '.');
        }
        if (!parse_number(field)) {
          fail(from, fmt::format("the real_time {} is not a number", excerpt(field)));
        }
      }
      row.set_text(header_.columns[place], field);
    }
    // A skip has a message and no error.
    row.skipped = !row.failed && !row.message.empty();
  }

  [[noreturn]] void fail(std::string_view from, std::string_view problem) const {
    const auto before = file_.text.substr(0, file_.text.size() - from.size());
    throw InputError(
        fmt::format("{}:{}: {}", file_.source, 1 + std::ranges::count(before, '\n'), problem));
  }

  const ResultText& file_;
  CsvHeader header_;
  std::size_t name_;
  std::size_t iterations_;
  std::size_t least_fields_;
  std::vector<bool> is_namesake_;  // of an earlier column
};

}  // namespace

bool is_google_benchmark_csv(const ResultText& file) {
  for (std::string_view rest = file.text; !rest.empty();) {
    if (header_in(take_line(rest))) {
      return true;
    }
  }
  return false;
}

Process read_google_benchmark_csv(const ResultText& file) {
  BenchmarkReport report{.source = file.source};
  for (std::string_view rest = file.text; !rest.empty();) {
    const std::size_t bytes_left = rest.size();
    const std::string_view line = take_line(rest);
    if (std::optional<CsvHeader> header = header_in(line)) {
      if (line.size() == bytes_left) {
        throw InputError(fmt::format("{}: truncated: it stops in its header", file.source));
      }
      CsvRows{file, std::move(*header)}.read(rest, report);
      break;
    }
    note_context_line(report.context, line);
  }
  return process_of_report(std::move(report));
}

}  // namespace gpugate::formats
