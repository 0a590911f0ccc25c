#include "support/time.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <array>
#include <cstring>
#include <ctime>
#include <mutex>
#include <utility>

#include "support/text.hpp"

namespace gpugate::inline support {
namespace {

// Reads a date into `fields`, and moves `text` past it. `strptime` alone takes February 30.
std::optional<std::chrono::sys_days> take_day(const char*& text, std::tm& fields) {
  for (const char* format : {"%Y-%m-%d", "%Y/%m/%d"}) {
    const char* const rest = strptime(text, format, &fields);
    const auto date =
        std::chrono::year{fields.tm_year + 1900} / (fields.tm_mon + 1) / fields.tm_mday;
    // A year of two digits could as well be a day or a month.
    if (rest != nullptr && date.ok() && fields.tm_year >= 0) {
      text = rest;
      return date;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Seconds> parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> units{
      {{"", 1}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
  for (const auto& [unit, seconds] : units) {
    if (text.ends_with(unit)) {
      const auto number = parse_number(trimmed(text.substr(0, text.size() - unit.size())));
      if (number >= 0 && Seconds(*number * seconds) <= std::chrono::days(30)) {
        return Seconds(*number * seconds);
      }
    }
  }
  return std::nullopt;
}

std::optional<std::chrono::sys_days> parse_day(const std::string& text) {
  const char* rest = text.c_str();
  std::tm fields{};
  const auto day = take_day(rest, fields);
  return *rest == '\0' ? day : std::nullopt;
}

std::optional<std::chrono::sys_seconds> parse_timestamp(const std::string& text) {
  const char* rest = text.c_str();
  std::tm fields{};
  rest = take_day(rest, fields) && *rest != '\0' ? strptime(rest + 1, "%T", &fields) : nullptr;
  if (rest == nullptr) {
    return std::nullopt;
  }
  std::tm zone{};
  strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
  return std::chrono::sys_seconds(std::chrono::seconds(timegm(&fields) - zone.tm_gmtoff));
}

std::string format_timestamp(std::chrono::sys_seconds time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(time.time_since_epoch().count()));
}

std::chrono::sys_days current_day() {
  return floor<std::chrono::days>(std::chrono::system_clock::now());
}

AwakeClock::time_point AwakeClock::now() {
  static std::mutex mutex;
  static time_point asked;
  static time_point awake;
  const std::scoped_lock lock(mutex);
  const time_point real = steady_clock::now();
  const duration gap = real - std::exchange(asked, real);
  return awake += gap < std::chrono::seconds(1) ? gap : duration{};
}

}  // namespace gpugate::inline support
