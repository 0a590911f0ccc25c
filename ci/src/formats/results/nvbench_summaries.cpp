#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

#include "formats/results/nvbench.hpp"
#include "support/text.hpp"

namespace gpugate::formats {
namespace {

using nlohmann::json;

// The summaries of one way to time a state.
struct TimingTags {
  std::string_view mean;
  std::string_view noise;  // the samples' standard deviation over their mean
  std::string_view sample_count;
  std::string_view item_rate;
  std::string_view byte_rate;
};

// The first that a state has is its time. The 2021 layout has names in place of tags.
constexpr std::array<TimingTags, 5> nvbench_timings{{
    {"nv/cold/time/gpu/mean", "nv/cold/time/gpu/stdev/relative", "nv/cold/sample_size",
     "nv/cold/bw/item_rate", "nv/cold/bw/global/bytes_per_second"},
    {"Average GPU Time (Cold)", "GPU Relative Standard Deviation (Cold)",
     "Number of Samples (Cold)", "Element Throughput", "Average Global Memory Throughput"},
    {"nv/batch/time/gpu/mean"},
    {"Average GPU Time (Batch)"},
    {"nv/cpu_only/time/cpu/mean", "nv/cpu_only/time/cpu/stdev/relative", "nv/cpu_only/sample_size",
     "nv/cpu_only/bw/item_rate", "nv/cpu_only/bw/global/bytes_per_second"},
}};

// NaN where it holds text, a file's name or nothing.
double summary_number(const json& summary) {
  const json* holder = summary.contains("value") ? &summary.at("value") : &summary;
  for (const auto& [name, datum] : named_values(summary, "data", "name")) {
    holder = name == "value" ? datum : holder;
  }
  if (!holder->contains("value") || holder->value("type", "") == "string") {
    return NAN;
  }
  const json& value = holder->at("value");
  if (value.is_string()) {
    return parse_number(value.get_ref<const std::string&>()).value_or(NAN);
  }
  return value.is_number() ? value.get<double>() : NAN;
}

bool is_about_timing(std::string_view tag) {
  if (!tag.starts_with("nv/") || tag.starts_with("nv/element_count/") ||
      tag.starts_with("nv/gmem/")) {
    return tag.ends_with(" (Cold)") || tag.ends_with(" (Batch)");
  }
  return (contains(tag, "/time/") && tag != "nv/batch/time/gpu/mean") ||
         tag.ends_with("/walltime") || tag.ends_with("/sample_size");
}

// NVBench states a count only where the benchmark names it, but always its rate.
std::optional<double> count_at_rate(double per_second, double seconds) {
  const double count = std::round(per_second * seconds);
  return std::isfinite(count) && count > 0 ? std::optional(count) : std::nullopt;
}

}  // namespace

NamedValues named_values(const json& parent, const char* key, const char* name_key) {
  NamedValues values;
  if (const auto holder = parent.find(key); holder != parent.end() && !holder->is_null()) {
    for (const auto& item : holder->items()) {
      values.emplace_back(
          holder->is_object() ? item.key() : item.value().at(name_key).get<std::string>(),
          &item.value());
    }
  }
  return values;
}

void read_summaries(const json& state, Row& row) {
  std::map<std::string, double, std::less<>> numbers;
  for (const auto& [tag, summary] : named_values(state, "summaries", "tag")) {
    numbers.emplace(tag, summary_number(*summary));
  }
  const auto number = [&](std::string_view tag) -> double {
    const auto found = numbers.find(tag);
    return tag.empty() || found == numbers.end() ? NAN : found->second;
  };
  const auto timing = std::ranges::find_if(
      nvbench_timings, [&](const TimingTags& tags) { return numbers.contains(tags.mean); });
  const double seconds = timing == nvbench_timings.end() ? NAN : number(timing->mean);
  if (!std::isfinite(seconds) || seconds <= 0) {
    row.status = RowStatus::error;
    row.message = "NVBench reported no mean time above zero";
    return;
  }
  row.repetition_seconds.push_back(seconds);
  // Fewer samples would leave their standard deviation too unsure to be taken as known.
  constexpr double enough_samples = 10;
  if (const double noise = number(timing->noise);
      number(timing->sample_count) >= enough_samples && std::isfinite(noise) && noise >= 0) {
    row.stated_noise = noise;
  }
  row.items = count_at_rate(number(timing->item_rate), seconds);
  row.bytes = count_at_rate(number(timing->byte_rate), seconds);
  for (const auto& [tag, value] : numbers) {
    if (std::isfinite(value) && !is_about_timing(tag)) {
      row.counters.emplace(tag, value);
    }
  }
}

}  // namespace gpugate::formats
