#include <algorithm>
#include <cstddef>

#include "detail/host/sampling.hpp"
#include "detail/host/turns.hpp"
#include "protocol/middle_mean.hpp"

namespace gpugate::harness {
namespace {

std::vector<Sample> sample_in_turns(const std::function<Sample()>& take, bool rewarm) {
  std::vector<Sample> taken;
  while (await_sample(taken.empty() ? Seconds{} : taken.back().time)) {
    if (rewarm) {
      take();
    }
    taken.push_back(take());
  }
  return taken;
}

}  // namespace

int samples_per_repetition(Seconds cost_of_one) {
  constexpr Seconds for_one_repetition{0.003};
  return static_cast<int>(std::clamp(for_one_repetition / cost_of_one, 1.0, 24.0));
}

Samples reduce_to_repetitions(const std::vector<Sample>& taken) {
  Samples samples;
  std::vector<double> times;
  for (const Sample& sample : taken) {
    ++(sample.throttled ? samples.throttled : samples.at_full_clock);
    times.push_back(sample.time.count());
  }
  const auto share = static_cast<std::ptrdiff_t>(times.size() / repetitions);
  for (auto first = times.begin(); samples.repetition_times.size() < repetitions; first += share) {
    samples.repetition_times.emplace_back(protocol::middle_mean({first, first + share}));
  }
  return samples;
}

Samples warm_up_and_sample(const std::function<Sample()>& take, Cache cache) {
  Seconds cost = time_on_host(take);
  // A first run can cost far more than the rest. Slow work is not worth timing again for that.
  if (cost < Seconds{0.002}) {
    cost = std::min(time_on_host(take), time_on_host(take));
  }
  if (samples_in_turns()) {
    // The other side has had the caches meanwhile. Filling them again is lost in longer work.
    constexpr Seconds longest_rewarmed{0.1};
    return reduce_to_repetitions(
        sample_in_turns(take, cache == Cache::warm && cost < longest_rewarmed));
  }
  std::vector<Sample> taken(static_cast<std::size_t>(samples_per_repetition(cost)) * repetitions);
  std::ranges::generate(taken, take);
  return reduce_to_repetitions(taken);
}

}  // namespace gpugate::harness
