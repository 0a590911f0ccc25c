#include "render/wording/reason_values.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <variant>

#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

template <typename Value>
const Value* value_at(const Reason& reason, std::size_t place) {
  return place < reason.values.size() ? std::get_if<Value>(&reason.values[place]) : nullptr;
}

double number_at(const Reason& reason, std::size_t place) {
  const auto* const number = value_at<double>(reason, place);
  return number == nullptr ? 0 : *number;
}

}  // namespace

double ReasonValues::number(std::size_t place) const { return number_at(*alike_.front(), place); }

std::string ReasonValues::percent(std::size_t place) const {
  const auto [low, high] =
      std::ranges::minmax(alike_, {}, [&](const Reason* one) { return number_at(*one, place); });
  const std::string from = percent_text(number_at(*low, place));
  const std::string to = percent_text(number_at(*high, place));
  return from == to ? to : from.substr(0, from.size() - 1) + "–" + to;
}

std::string ReasonValues::count(std::size_t place, std::string_view noun,
                                std::string_view plural) const {
  return count_text(static_cast<std::size_t>(std::clamp(number(place), 0.0, 1e15)), noun, plural);
}

std::string ReasonValues::text(std::size_t place, std::size_t limit) const {
  if (const auto* const words = value_at<std::string>(*alike_.front(), place)) {
    return *words;
  }
  if (const auto* const list = value_at<Reasons>(*alike_.front(), place)) {
    std::vector<std::string> items(list->size());
    std::ranges::transform(*list, items.begin(), text_of);
    return list_text(items, limit);
  }
  return fmt::format("{}", number(place));
}

Sentence ReasonValues::sentence(std::size_t place) const {
  const auto* const list = value_at<Reasons>(*alike_.front(), place);
  return list == nullptr || list->empty() ? Sentence{} : sentence_of({&list->front()});
}

std::string ReasonValues::opening(std::size_t place) const {
  std::string line = sentence(place).finding;
  line.resize(std::min(line.find('\n'), line.size()));
  line.erase(line.find_last_not_of(".: ") + 1);
  return line;
}

std::string ReasonValues::in(std::string_view pattern) const {
  return fmt::format(fmt::runtime(pattern), text(0), text(1), text(2), text(3), text(4));
}

}  // namespace gpugate::render
