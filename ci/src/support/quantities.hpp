#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gpugate::inline support {

// Four significant digits, so that a change of 0.5% shows: "71.30 µs", "1.038 ms".
std::string duration_text(double seconds);

// A fraction as a percentage: 0.005 is "0.5%", 0.0123 is "1.23%", 0.1 is "10%".
std::string percent_text(double fraction);

// The same with its sign: "+1.23%", "-0.4%".
std::string change_text(double fraction);

// "512 B", "16 MiB", "1.5 GiB".
std::string bytes_text(double bytes);

// Four significant digits: "612.3 TFLOP/s", "1.25 M items/s". A unit of up to four letters may have
// a prefix already, and gets no other: "2,500 GB/s".
std::string amount_text(double value, std::string_view unit);

// "1,048,576"
std::string grouped_digits(double number);

// "1 row", "1,200 rows". Give `plural` where adding an s is wrong.
std::string count_text(std::size_t count, std::string_view noun, std::string_view plural = {});

// "a", "a and b", "a, b and c". Past `limit` items: "a, b and 3 more".
std::string list_text(const std::vector<std::string>& items, std::size_t limit = 5);

template <std::ranges::range Items>
std::string list_text(const Items& items, std::size_t limit = 5) {
  return list_text(std::vector<std::string>(items.begin(), items.end()), limit);
}

}  // namespace gpugate::inline support
