#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace gpugate::inline support {

using Seconds = std::chrono::duration<double>;

// What `parse_duration` takes, to follow "expected".
inline constexpr std::string_view duration_examples =
    "a time within 30 days, such as 45, 45s, 500ms, 5min or 1h";

// A number of zero or more, with a unit or in seconds.
std::optional<Seconds> parse_duration(std::string_view text);

// "2026-12-25"
std::optional<std::chrono::sys_days> parse_day(const std::string& text);

// "2026-12-25T11:24:35+01:00", or "2018-07-13 06:58:53", which is taken as UTC.
std::optional<std::chrono::sys_seconds> parse_timestamp(const std::string& text);

// "2026-12-25T10:24:35Z"
std::string format_timestamp(std::chrono::sys_seconds time);

// "2026-12-25"
inline std::string format_day(std::chrono::sys_seconds time) {
  return format_timestamp(time).substr(0, 10);
}

// In UTC.
std::chrono::sys_days current_day();

// For time-outs, since a gate that was suspended has not hung. A second in which nobody asks it
// does not count, so whoever waits must ask often.
struct AwakeClock : std::chrono::steady_clock {
  static time_point now();
};

}  // namespace gpugate::inline support
