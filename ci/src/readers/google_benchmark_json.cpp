#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "model/error.hpp"
#include "readers/formats.hpp"
#include "readers/google_benchmark.hpp"

namespace gpugate {
namespace {

// Takes the parser's events, so that no tree of the document is ever built.
class BenchmarkEvents {
 public:
  explicit BenchmarkEvents(const ResultText& file) : file_{file}, report_{.source = file.source} {}

  BenchmarkReport take() { return std::move(report_); }

  bool null() { return number(NAN); }
  bool boolean(bool value) { return text(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*digits*/) { return number(value); }
  bool string(const std::string& value) { return text(value); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool key(const std::string& name) {
    if (depth_ == 1) {
      section_ = name == "benchmarks" ? Section::benchmarks
                 : name == "context"  ? Section::context
                                      : Section::other;
    }
    key_ = name;
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    if (section_ == Section::benchmarks) {
      require_list_of_objects(depth_ != 1);
      if (depth_ == 2) {
        report_.add_row();
      }
    }
    ++depth_;
    return true;
  }

  bool start_array(std::size_t /*size*/) {
    require_list_of_objects(section_ != Section::benchmarks || depth_ != 2);
    ++depth_;
    return true;
  }

  bool end_object() { return end_array(); }
  bool end_array() {
    --depth_;
    return true;
  }

  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) {
    fail_to_parse(*file_.json, offset, file_.source);
  }

 private:
  enum class Section : std::uint8_t { other, context, benchmarks };

  void require_list_of_objects(bool holds) const {
    if (!holds) {
      throw InputError(
          fmt::format(R"({}: not a Google Benchmark result: "benchmarks" is not a list of objects)",
                      file_.source));
    }
  }

  bool is_row_field() const {
    require_list_of_objects(section_ != Section::benchmarks || depth_ > 2);
    return section_ == Section::benchmarks && depth_ == 3;
  }

  bool is_context_field() const { return section_ == Section::context && depth_ == 2; }

  bool text(std::string_view value) {
    if (is_row_field()) {
      report_.rows.back().set_text(key_, value);
    } else if (is_context_field()) {
      report_.context[key_] = value;
    }
    return true;
  }

  bool number(double value) {
    if (is_row_field()) {
      report_.rows.back().set_number(key_, value);
    } else if (is_context_field() && std::isfinite(value)) {
      report_.context[key_] = fmt::format("{}", value);
    }
    return true;
  }

  const ResultText& file_;
  BenchmarkReport report_;
  Section section_ = Section::other;
  int depth_ = 0;  // brackets that are open
  std::string key_;
};

}  // namespace

bool is_google_benchmark_json(const ResultText& file) {
  return file.has_key("benchmarks") || file.has_key("context");
}

Process read_google_benchmark_json(const ResultText& file) {
  BenchmarkEvents events{file};
  nlohmann::json::sax_parse(file.json->text(), &events);
  return process_of_report(events.take());
}

}  // namespace gpugate
