#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "gpugate/harness/bench.hpp"
#include "protocol/turns.hpp"

namespace gpugate::harness {

using Seconds = std::chrono::duration<double>;

using protocol::repetitions;

struct Sample {
  Seconds time{};
  bool throttled = false;
};

struct Samples {
  std::vector<Seconds> repetition_times;
  int at_full_clock = 0;
  int throttled = 0;
};

// Enough samples to average a coarse timer's ticks, as long as a row stays near 15 ms: most of
// the noise lies between processes, so time is better spent on more of those.
int samples_per_repetition(Seconds cost_of_one);

// Each repetition is the mean of the middle half of its share of the samples. Throttled ones count
// like the rest, since a tensor-core kernel runs at the power limit by nature.
Samples reduce_to_repetitions(const std::vector<Sample>& taken);

// Warms up with `take`, learns its cost, and samples it: alone, or in turns where the gate asks.
Samples warm_up_and_sample(const std::function<Sample()>& take, Cache cache);

template <typename Work>
Seconds time_on_host(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

}  // namespace gpugate::harness
