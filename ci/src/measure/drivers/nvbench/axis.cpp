#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <system_error>
#include <type_traits>
#include <utility>

#include "measure/drivers/nvbench/nvbench.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace gpugate::measure::nvbench {
namespace {

AxisValue number_value(AxisKind kind, std::int64_t number) {
  return {fmt::to_string(number), fmt::format("{}{}", kind == AxisKind::pow2 ? "2^" : "", number)};
}

AxisValue number_value(AxisKind /*kind*/, double number) {
  return {fmt::to_string(number), fmt::format("{:.5g}", number)};
}

// Like NVBench, it reads as far as the text is a number.
template <typename Number>
Number leading_number(std::string_view text) {
  Number number{};
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc{}) {
    throw InputError(fmt::format("{} is not a number", excerpt(text)));
  }
  return number;
}

// "4", "[4, 8]" or "[4:16:4]".
struct ValueList {
  std::vector<std::string> items;
  bool is_range = false;
};

ValueList split_values(std::string_view text) {
  text = trimmed(text);
  text.remove_prefix(text.starts_with('[') ? 1 : 0);
  text.remove_suffix(text.ends_with(']') ? 1 : 0);
  ValueList list{.is_range = text.find(',') == text.npos && text.find(':') != text.npos};
  for (const std::string& item : split_at(list.is_range ? ':' : ',', std::string(text))) {
    if (!item.empty()) {
      list.items.emplace_back(trimmed(item));
    }
  }
  return list;
}

template <typename Number>
std::vector<AxisValue> number_values(AxisKind kind, const ValueList& list) {
  std::vector<Number> numbers(list.items.size());
  std::ranges::transform(list.items, numbers.begin(), leading_number<Number>);
  if (list.is_range) {
    const Number stride = numbers.size() > 2 ? numbers[2] : 1;
    if (numbers.size() < 2 || !(stride > 0) ||
        !((1.0 * numbers[1] - numbers[0]) / stride < most_states)) {
      throw InputError(
          fmt::format("a range is [FIRST:LAST:STEP], of up to {} values", most_states));
    }
    // NVBench adds the strides up, and allows real numbers half of one for the rounding.
    const Number last = numbers[1] + (std::is_integral_v<Number> ? 0 : stride / 2);
    Number next = std::exchange(numbers, {}).front();
    for (; next <= last && numbers.size() < most_states; next += stride) {
      numbers.push_back(next);
    }
  }
  std::vector<AxisValue> values;
  for (const Number number : numbers) {
    values.push_back(number_value(kind, number));
  }
  return values;
}

bool is_bare(std::string_view text, const char* special) {
  return !text.empty() && trimmed(text) == text && text.find_first_of(special) == text.npos;
}

void set_values(Axis& axis, const ValueList& list) {
  if (axis.kind == AxisKind::type) {
    // A type is switched on by its name, which finds the first that has it. Their order stays.
    std::set<std::string> names(list.items.begin(), list.items.end());
    std::erase_if(axis.values, [&](const AxisValue& one) { return names.erase(one.input) == 0; });
    if (!names.empty()) {
      throw InputError(fmt::format("there is no type {}", excerpt(*names.begin())));
    }
  } else if (axis.kind == AxisKind::string) {
    axis.values.clear();
    for (const std::string& item : list.items) {
      axis.values.push_back({item, item});
    }
  } else {
    axis.values = axis.kind == AxisKind::float64 ? number_values<double>(axis.kind, list)
                                                 : number_values<std::int64_t>(axis.kind, list);
  }
}

AxisKind listed_kind(const nlohmann::json& listed) {
  const auto type = listed.at("type").get<std::string>();
  if (type == "int64") {
    return listed.value("flags", "") == "pow2" ? AxisKind::pow2 : AxisKind::int64;
  }
  return type == "type" ? AxisKind::type : type == "float64" ? AxisKind::float64 : AxisKind::string;
}

}  // namespace

Axis listed_axis(const nlohmann::json& listed) {
  Axis axis{listed.at("name"), listed_kind(listed)};
  std::set<std::string> seen;
  for (const auto& entry : listed.at("values")) {
    const auto text = entry.at("input_string").get<std::string>();
    AxisValue value{text, (axis.kind == AxisKind::pow2 ? "2^" : "") + text};
    if (axis.kind == AxisKind::float64 && entry.at("value").is_number()) {
      value.input = fmt::to_string(entry.at("value").get<double>());
    }
    value.is_selectable = is_bare(axis.name, "[:=\r\n") && is_bare(text, ",]\r\n") &&
                          (axis.kind != AxisKind::type || seen.insert(text).second);
    axis.values.push_back(std::move(value));
  }
  return axis;
}

Axis device_axis(std::string_view cards) {
  Axis axis{"Device", AxisKind::device};
  set_values(axis, split_values(cards));
  return axis;
}

void apply_axis_flag(std::vector<Axis>& axes, std::string_view spec) {
  const std::string_view head = spec.substr(0, spec.find('='));
  const std::string_view name = trimmed(head.substr(0, head.find('[')));
  const auto axis = std::ranges::find_if(
      axes, [&](const Axis& one) { return one.name == name && one.kind != AxisKind::device; });
  if (axis == axes.end()) {
    throw InputError(
        fmt::format("there is no axis {}; give -a after the -b that it is for", excerpt(name)));
  }
  if (axis->kind == AxisKind::int64 || axis->kind == AxisKind::pow2) {
    const bool is_pow2 = head.find("pow2", head.find('[')) != head.npos;
    axis->kind = is_pow2 ? AxisKind::pow2 : AxisKind::int64;
  }
  set_values(*axis, split_values(spec.substr(head.size() + 1)));
}

std::vector<std::string> flag_selecting(const Axis& axis, const std::vector<std::size_t>& places) {
  std::vector<std::string_view> inputs;
  for (const std::size_t place : places) {
    inputs.push_back(axis.values.at(place).input);
  }
  // A lone value with a colon would be read as a range. Commas make it a list, which needs a
  // character on either side of one, and has no empty items.
  const bool looks_like_range = inputs.size() == 1 && inputs[0].find(':') != inputs[0].npos;
  const auto values = fmt::format("[{}{}]", fmt::join(inputs, ","), looks_like_range ? ",," : "");
  if (axis.kind == AxisKind::device) {
    return {"-d", values};
  }
  return {"-a",
          fmt::format("{}{}={}", axis.name, axis.kind == AxisKind::pow2 ? "[pow2]" : "", values)};
}

}  // namespace gpugate::measure::nvbench
