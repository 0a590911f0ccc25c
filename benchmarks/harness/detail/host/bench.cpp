#include "gpugate/harness/bench.hpp"

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "detail/host/counters.hpp"
#include "detail/host/measurement.hpp"
#include "detail/host/names.hpp"

namespace gpugate {
namespace {

double valid_count(const std::string& call, double count) {
  if (!std::isfinite(count) || count < 0) {
    throw std::invalid_argument(call + " was given a count that is negative or not finite");
  }
  return count;
}

}  // namespace

const std::string& Bench::axis_text(std::string_view name) const {
  if (const std::string* value = harness::value_on(measurement_->point, name)) {
    return *value;
  }
  std::string known;
  for (const auto& [axis_name, value] : measurement_->point) {
    known += (known.empty() ? "" : ", ") + axis_name;
  }
  throw std::invalid_argument("there is no axis " + harness::in_quotes(name) +
                              ": the benchmark has " + (known.empty() ? "none" : known));
}

std::int64_t Bench::axis_integer(std::string_view name, std::int64_t least,
                                 std::uint64_t most) const {
  const std::string& text = axis_text(name);
  const std::string subject = "the axis " + harness::in_quotes(name) + " is " + text;
  const auto value = harness::integer_in(text);
  if (!value) {
    throw std::invalid_argument(
        subject + ", which is no signed 64-bit integer: read it with axis<std::string>()");
  }
  if (*value < least || std::cmp_greater(*value, most)) {
    throw std::invalid_argument(
        subject +
        ", which does not fit the type that was asked for: read it with axis<std::int64_t>()");
  }
  return *value;
}

void Bench::bytes(std::size_t bytes) { measurement_->bytes = static_cast<double>(bytes); }

void Bench::flops(double count) { measurement_->flops = valid_count("flops()", count); }

void Bench::items(double count) { measurement_->items = valid_count("items()", count); }

void Bench::counter(std::string_view name, double value) {
  harness::require_own_counter(name, value);
  measurement_->own_counters[std::string(name)] = value;
}

void Bench::tag(std::string_view key, std::string_view value) {
  for (const std::string_view text : {key, value}) {
    if (text.empty() || text.find_first_of("= \t\r\n") != std::string_view::npos) {
      throw std::invalid_argument("the tag \"" + std::string(text) +
                                  "\" is empty, or holds a space or =");
    }
  }
  if (const std::string* fixed = harness::value_on(measurement_->point, key);
      fixed != nullptr && *fixed != value) {
    throw std::invalid_argument("the tag " + harness::in_quotes(key) +
                                " contradicts the axis of that name: rename one");
  }
  measurement_->tags[std::string(key)] = value;
}

void Bench::measure_cpu(const std::function<void()>& work) {
  using harness::Seconds;
  harness::require_unmeasured(*measurement_);
  const auto time_batch = [&](int runs) {
    return harness::time_on_host([&] {
      for (int run = 0; run < runs; ++run) {
        work();
      }
    });
  };
  // Work shorter than the clock can read is timed in batches. Twice, as the first time is cold.
  constexpr Seconds readable{50e-6};
  int runs = 1;
  while (time_batch(runs) < readable || time_batch(runs) < readable) {
    runs *= 2;
  }
  // Each process chooses its own `runs`, so only the time of one compares with a partner's.
  measurement_->samples = measurement_->series.extend(
      [&] { return std::vector{harness::Sample{time_batch(runs) / runs}}; }, Cache::warm);
}

void Bench::check(bool right, std::string_view what_is_wrong) {
  if (!right) {
    throw std::runtime_error("wrong result: " + std::string(what_is_wrong));
  }
  measurement_->checked = measurement_->samples.has_value();
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it ends this benchmark.
void Bench::skip(std::string_view reason) { throw harness::Skip(std::string(reason)); }

}  // namespace gpugate
