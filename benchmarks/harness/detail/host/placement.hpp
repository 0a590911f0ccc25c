#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "detail/host/sampling.hpp"

namespace gpugate::harness {

// A short kernel's time depends by about 0.1 µs on which physical pages its buffers got, and no
// number of samples averages that out. So its benchmark is set up again and again, each time
// elsewhere. This decides how often.
class Placements {
 public:
  static constexpr std::size_t all_turns = SIZE_MAX;

  void begin() { ++count_; }

  // The turns to take in a set-up that has cost `cost`, with the check and release of the last.
  std::size_t turns_in(Seconds cost, std::int64_t peak_bytes) {
    constexpr std::int64_t most_bytes = 256 << 20;  // more lie on enough pages as they are
    constexpr Seconds slowest_set_up{0.25};
    constexpr Seconds cost_for_a_turn{8e-3};
    stays_ |= cost > slowest_set_up || peak_bytes > most_bytes;
    const auto turns = 1 + static_cast<std::size_t>(cost / cost_for_a_turn);
    // The first set-up and the first check also load code, so they are no guide to the next.
    return stays_ ? all_turns : count_ <= 2 ? std::min<std::size_t>(turns, 2) : turns;
  }

  // Takes the device memory that the row holds in this set-up, which must not grow with each.
  void holds(std::size_t bytes) {
    stays_ |= count_ > 2 && bytes > held_bytes_;  // a framework may keep the last one's result
    held_bytes_ = bytes;
  }

  void stay() { stays_ = true; }
  [[nodiscard]] int count() const { return std::max(count_, 1); }
  [[nodiscard]] bool is_first() const { return count_ <= 1; }

 private:
  int count_ = 0;
  std::size_t held_bytes_ = 0;
  bool stays_ = false;
};

}  // namespace gpugate::harness
