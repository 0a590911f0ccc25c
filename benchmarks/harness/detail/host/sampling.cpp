#include <algorithm>
#include <cstddef>

#include "detail/host/sampling.hpp"
#include "detail/host/turns.hpp"
#include "protocol/middle_mean.hpp"

namespace gpugate::harness {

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
    samples.mean_elapsed += sample.elapsed / static_cast<double>(taken.size());
  }
  const auto share = static_cast<std::ptrdiff_t>(times.size() / repetitions);
  for (auto first = times.begin(); samples.repetition_times.size() < repetitions; first += share) {
    samples.repetition_times.emplace_back(protocol::middle_mean({first, first + share}));
  }
  return samples;
}

bool Series::ask_for_more(std::span<const Sample> last_turn) {
  return samples_in_turns() ? await_sample(last_turn) : taken_.size() < wanted_alone_;
}

Samples Series::extend(const Turn& take, Cache cache, std::size_t most_turns) {
  if (taken_.empty()) {
    std::size_t count = 0;
    Seconds cost = time_on_host([&] { count = take().size(); });
    cost /= static_cast<double>(count);
    // A first run can cost far more than the rest. Slow work is not worth timing again for that.
    if (count == 1 && cost < Seconds{0.002}) {
      cost = std::min(time_on_host(take), time_on_host(take));
    }
    wanted_alone_ = static_cast<std::size_t>(samples_per_repetition(cost)) * repetitions;
    // The other side has had the caches meanwhile. Filling them again is lost in longer work.
    constexpr Seconds longest_rewarmed{0.1};
    rewarms_ = samples_in_turns() && cache == Cache::warm && count == 1 && cost < longest_rewarmed;
    wants_more_ = ask_for_more({});
  }
  for (; wants_more_ && most_turns > 0; --most_turns) {
    if (rewarms_) {
      take();
    }
    const std::vector<Sample> turn = take();
    taken_.insert(taken_.end(), turn.begin(), turn.end());
    wants_more_ = ask_for_more(turn);
  }
  return wants_more_ ? Samples{} : reduce_to_repetitions(taken_);
}

}  // namespace gpugate::harness
