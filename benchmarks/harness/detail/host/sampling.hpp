#pragma once

#include <chrono>
#include <functional>
#include <vector>

namespace gpugate::harness {

using Seconds = std::chrono::duration<double>;

inline constexpr int repetitions = 5;

struct Sample {
  Seconds time{};
  bool throttled = false;
};

struct Samples {
  std::vector<Seconds> repetition_times;
  int kept = 0;
  int throttled = 0;
};

// Enough samples to average a coarse timer's ticks, as long as a row stays near 15 ms: most of
// the noise lies between processes, so time is better spent on more of those.
int samples_per_repetition(Seconds cost_of_one);

// Each repetition is the mean of the middle half of its samples. Throttled samples are dropped
// and taken again, twice over at most. A card that never recovers leaves too few: the throttled
// times are then used, and `kept` tells the gate so.
Samples take_samples(int per_repetition, const std::function<Sample()>& take);

// Warms up with `take`, learns its cost, and samples it.
Samples warm_up_and_sample(const std::function<Sample()>& take);

template <typename Work>
Seconds time_on_host(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace gpugate::harness
