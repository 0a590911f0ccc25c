#include <fmt/format.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "model/error.hpp"
#include "readers/formats.hpp"
#include "readers/google_benchmark.hpp"
#include "storage/json_events.hpp"

namespace gpugate {
namespace {

class BenchmarkEvents final : public JsonEvents {
 public:
  explicit BenchmarkEvents(const std::string& source) : report_{.source = source} {}

  BenchmarkReport take() { return std::move(report_); }

  void open_object() override {
    if (section_ == Section::benchmarks) {
      require_list_of_objects(depth_ != 1);
      if (depth_ == 2) {
        report_.add_row();
      }
    }
    ++depth_;
  }

  void open_array() override {
    require_list_of_objects(section_ != Section::benchmarks || depth_ != 2);
    ++depth_;
  }

  void close() override { --depth_; }

  void key(std::string_view name) override {
    if (depth_ == 1) {
      section_ = name == "benchmarks" ? Section::benchmarks
                 : name == "context"  ? Section::context
                                      : Section::other;
    }
    key_ = name;
  }

  void text(std::string_view value) override {
    if (is_row_field()) {
      report_.rows.back().set_text(key_, value);
    } else if (is_context_field()) {
      report_.context[key_] = value;
    }
  }

  void number(double value) override {
    if (is_row_field()) {
      report_.rows.back().set_number(key_, value);
    } else if (is_context_field() && std::isfinite(value)) {
      report_.context[key_] = fmt::format("{}", value);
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

  bool is_row_field() const {
    require_list_of_objects(section_ != Section::benchmarks || depth_ > 2);
    return section_ == Section::benchmarks && depth_ == 3;
  }

  bool is_context_field() const { return section_ == Section::context && depth_ == 2; }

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
  BenchmarkEvents events{file.source};
  walk_json(*file.json, file.source, events);
  return process_of_report(events.take());
}

}  // namespace gpugate
