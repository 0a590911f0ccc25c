#include "detail/host/sampling.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>

namespace gpugate::harness {
namespace {

Seconds middle_mean(std::span<Seconds> times) {
  std::ranges::sort(times);
  const std::size_t cut = (times.size() + 1) / 4;
  const auto middle = times.subspan(cut, times.size() - 2 * cut);
  return std::accumulate(middle.begin(), middle.end(), Seconds{}) / middle.size();
}

}  // namespace

int samples_per_repetition(Seconds cost_of_one) {
  constexpr Seconds for_one_repetition{0.003};
  return static_cast<int>(std::clamp(for_one_repetition / cost_of_one, 1.0, 24.0));
}

Samples take_samples(int per_repetition, const std::function<Sample()>& take) {
  const int wanted = per_repetition * repetitions;
  Samples samples;
  std::vector<Seconds> times;
  std::vector<Seconds> throttled_times;
  while (samples.kept < wanted && samples.kept + samples.throttled < 3 * wanted) {
    const Sample sample = take();
    ++(sample.throttled ? samples.throttled : samples.kept);
    (sample.throttled ? throttled_times : times).push_back(sample.time);
  }
  if (samples.kept < repetitions) {
    times = throttled_times;
  }
  const std::size_t share = times.size() / repetitions;
  for (std::size_t repetition = 0; repetition < repetitions; ++repetition) {
    samples.repetition_times.push_back(
        middle_mean(std::span(times).subspan(repetition * share, share)));
  }
  return samples;
}

Samples warm_up_and_sample(const std::function<Sample()>& take) {
  Seconds cost = time_on_host(take);
  // A first run can cost far more than the rest. Slow work is not worth a second look.
  if (cost < Seconds{0.002}) {
    cost = std::min(time_on_host(take), time_on_host(take));
  }
  return take_samples(samples_per_repetition(cost), take);
}

}  // namespace gpugate::harness
