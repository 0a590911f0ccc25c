#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "gpugate/harness/bench.hpp"
#include "protocol/turns.hpp"

namespace gpugate::harness {

using Seconds = std::chrono::duration<double>;

using protocol::repetitions;

struct Sample {
  Seconds time{};
  bool throttled = false;
  Seconds elapsed{};  // on the host, where `time` is the GPU's
};

struct Samples {
  std::vector<Seconds> repetition_times;
  int at_full_clock = 0;
  int throttled = 0;
  Seconds mean_elapsed{};
};

// Enough samples to average a coarse timer's ticks, as long as a row stays near 15 ms: most of
// the noise lies between processes, so time is better spent on more of those.
int samples_per_repetition(Seconds cost_of_one);

// Each repetition is the mean of the middle half of its share of the samples. Throttled ones count
// like the rest, since a tensor-core kernel runs at the power limit by nature.
Samples reduce_to_repetitions(const std::vector<Sample>& taken);

// The samples of one row, which may come from several set-ups.
class Series {
 public:
  // Takes one sample, or several after an untimed run.
  using Turn = std::function<std::vector<Sample>()>;

  // Takes up to `most_turns` more: alone, or where the gate deals them out. The first call warms
  // up. Returns the whole row once it has enough, and before that no repetitions.
  Samples extend(const Turn& take, Cache cache, std::size_t most_turns = SIZE_MAX);

  [[nodiscard]] const std::vector<Sample>& taken() const { return taken_; }
  [[nodiscard]] bool wants_more() const { return wants_more_; }

 private:
  bool ask_for_more(std::span<const Sample> last_turn);

  std::vector<Sample> taken_;
  std::size_t wanted_alone_ = 0;
  bool rewarms_ = false;
  bool wants_more_ = false;
};

template <typename Work>
Seconds time_on_host(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace gpugate::harness
