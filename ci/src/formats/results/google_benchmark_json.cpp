#include <fmt/format.h>
#include <boost/container/flat_set.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "formats/json/json.hpp"
#include "formats/json/json_scan.hpp"
#include "formats/results/google_benchmark.hpp"
#include "formats/results/readers.hpp"
#include "support/error.hpp"

namespace gpugate::formats {
namespace {

using nlohmann::json;

// Takes a result apart as the library parses it: a tree of a large one would take gigabytes.
class BenchmarkEvents {
 public:
  explicit BenchmarkEvents(const std::string& source) : report_{.source = source} {}

  Process process() && { return process_of_report(std::move(report_)); }
  [[nodiscard]] std::size_t failed_at() const { return failed_at_; }

  bool start_object(std::size_t /*size*/) {
    if (section_ == Section::benchmarks) {
      require_list_of_objects(depth_ != 1);
      if (depth_ == 2) {
        report_.add_row();
        row_keys_.clear();
      }
    }
    return ++depth_ > 0;
  }

  bool start_array(std::size_t /*size*/) {
    require_list_of_objects(section_ != Section::benchmarks || depth_ != 2);
    return ++depth_ > 0;
  }

  bool end_object() { return depth_-- > 0; }
  bool end_array() { return depth_-- > 0; }

  bool key(const std::string& name) {
    if (depth_ == 1) {
      section_ = name == "benchmarks" ? Section::benchmarks
                 : name == "context"  ? Section::context
                                      : Section::other;
    }
    // The library's own fields come first, so a second of their name is a user's counter.
    const bool is_namesake =
        section_ == Section::benchmarks && depth_ == 3 && !row_keys_.insert(name).second;
    key_ = is_namesake ? "" : name;
    return true;
  }

  bool string(const std::string& value) {
    if (is_row_field()) {
      report_.rows.back().set_text(key_, value);
    } else if (is_context_field()) {
      report_.context[key_] = value;
    }
    return true;
  }

  bool number_float(double value, const std::string& /*digits*/ = {}) {
    if (is_row_field()) {
      report_.rows.back().set_number(key_, value);
    } else if (section_ == Section::benchmarks && key_ == "gpugate_samples" && value > 0) {
      report_.rows.back().sample_seconds.push_back(value);
    } else if (section_ == Section::context && depth_ == 4 && key_ == "size") {
      std::string& caches = report_.context["caches"];
      caches += fmt::format("{}{}", caches.empty() ? "" : " + ", value / 1024);
    } else if (is_context_field() && std::isfinite(value)) {
      report_.context[key_] = fmt::format("{}", value);
    }
    return true;
  }

  bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return number_float(static_cast<double>(value)); }
  bool null() { return number_float(NAN); }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  static bool binary(const json::binary_t& /*value*/) { return false; }

  bool parse_error(std::size_t offset, const std::string& /*token*/,
                   const json::exception& /*error*/) {
    failed_at_ = offset;
    return false;
  }

  // The same events, from a tree.
  void replay(const json& value) {
    if (value.is_structured()) {
      value.is_object() ? start_object(0) : start_array(0);
      for (const auto& item : value.items()) {
        if (value.is_object()) {
          key(item.key());
        }
        replay(item.value());
      }
      --depth_;
    } else if (value.is_string() || value.is_boolean()) {
      value.is_string() ? string(value) : boolean(value);
    } else {
      number_float(value.is_null() ? NAN : value.get<double>());
    }
  }

 private:
  enum class Section : std::uint8_t { other, context, benchmarks };

  void require_list_of_objects(bool holds) const {
    if (!holds) {
      throw InputError(
          fmt::format(R"({}: not a Google Benchmark result: "benchmarks" is not a list of objects)",
                      report_.source));
    }
  }

  [[nodiscard]] bool is_row_field() const {
    require_list_of_objects(section_ != Section::benchmarks || depth_ > 2);
    return section_ == Section::benchmarks && depth_ == 3;
  }

  [[nodiscard]] bool is_context_field() const {
    return section_ == Section::context && depth_ == 2;
  }

  BenchmarkReport report_;
  Section section_ = Section::other;
  int depth_ = 0;  // brackets that are open
  std::string key_;
  boost::container::flat_set<std::string> row_keys_;
  std::size_t failed_at_ = 0;
};

}  // namespace

bool is_google_benchmark_json(const ResultText& file) {
  return file.has_key("benchmarks") || file.has_key("context");
}

Process read_google_benchmark_json(const ResultText& file) {
  BenchmarkEvents events{file.source};
  if (!json::sax_parse(file.json->text(), &events)) {
    fail_to_parse(*file.json, events.failed_at(), file.source);
  }
  return std::move(events).process();
}

json parse_document(std::string_view text, const std::string& source) {
  using Event = json::parse_event_t;
  json rows = json::array();
  std::set<std::string> keys;
  bool in_rows = false;
  json document = parse_json(text, source, [&](int depth, Event event, json& value) {
    if (event == Event::key) {
      in_rows = depth == 1 ? value == "benchmarks" : in_rows;
      return !in_rows || depth != 3 || keys.insert(value).second;
    }
    // The library looks through the whole list after each row, so the rows are kept apart.
    if (in_rows && depth == 2 && event == Event::object_end) {
      rows.push_back(std::move(value));
      keys.clear();
      return false;
    }
    return true;
  });
  if (!rows.empty()) {
    document["benchmarks"] = std::move(rows);
  }
  return document;
}

Process process_of_document(const json& document, const std::string& source) {
  BenchmarkEvents events{source};
  events.replay(document);
  return std::move(events).process();
}

}  // namespace gpugate::formats
