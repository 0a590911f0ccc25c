#include "measure/run/sample_budget.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "model/statistics.hpp"
#include "protocol/turns.hpp"

namespace gpugate::measure {
namespace {

constexpr double turns_that_show_noise = 15;
constexpr double most_turns = 200;
constexpr double most_samples = 1000;
constexpr Seconds least_for_a_row{0.03};  // what two processes take when they run alone
// Short work is the noisiest for its length, and needs about ten set-ups in other places.
constexpr double short_seconds = 50e-6;
constexpr Seconds least_for_short_work{0.08};

// The samples of one turn share their buffers' pages, so only whole turns are independent.
std::vector<double> ratios_of_turns(const std::vector<double>& ratios, std::size_t in_a_turn) {
  std::vector<double> of_turns;
  for (std::size_t first = 0; first + in_a_turn <= ratios.size(); first += in_a_turn) {
    const auto turn = std::span(ratios).subspan(first, in_a_turn);
    of_turns.push_back(middle_mean({turn.begin(), turn.end()}));
  }
  return of_turns;
}

// How many turns it takes to know a pair's ratio well enough. However many each has, pairs differ
// by about 0.1%, or by what the earlier ones show.
double turns_needed(const std::vector<double>& ratios, const std::vector<double>& earlier_pairs) {
  const double seen = earlier_pairs.size() < 3 ? 0 : robust_deviation(earlier_pairs);
  const double wanted_error = std::max(0.001, seen / 3);
  return std::pow(robust_deviation(ratios) / wanted_error, 2);
}

}  // namespace

SampleBudget::SampleBudget(Seconds time, int pairs, std::size_t rows)
    : left_(time), pairs_left_(pairs), most_for_a_row_(time / pairs / std::max<double>(rows, 1)) {}

bool SampleBudget::has_enough(const std::string& row, const std::vector<double>& base_seconds,
                              const std::vector<double>& head_seconds, std::size_t in_a_turn,
                              Seconds spent) {
  const std::size_t count = std::max(base_seconds.size(), head_seconds.size());
  if (count == 0 || count % protocol::repetitions != 0) {
    return false;
  }
  const auto taken = static_cast<double>(count) / static_cast<double>(in_a_turn);
  const auto ratios = ratios_of_turns(log_ratios(base_seconds, head_seconds), in_a_turn);
  std::vector<double>& earlier = earlier_ratios_[row];
  const double wanted = std::min(std::clamp(ratios.empty() ? 0 : turns_needed(ratios, earlier),
                                            turns_that_show_noise, most_turns),
                                 most_samples / static_cast<double>(in_a_turn));
  const bool is_short = in_a_turn > 1 && !ratios.empty() && median(base_seconds) < short_seconds;
  if (taken < wanted &&
      spent < std::max(most_for_a_row_, is_short ? least_for_short_work : least_for_a_row)) {
    return false;
  }
  if (!ratios.empty()) {
    earlier.push_back(middle_mean(ratios));
  }
  sampled_ += spent;
  wants_.push_back(spent * std::max(wanted / taken, 1.0));
  return true;
}

void SampleBudget::end_pair(Seconds spent) {
  left_ -= spent;
  const Seconds set_up = spent - std::exchange(sampled_, {});
  Seconds to_share = left_ / std::max(--pairs_left_, 1) - set_up;
  // The modest rows get what they want, and the others equal parts of the rest.
  std::ranges::sort(wants_, std::greater{});
  for (; wants_.size() > 1 && wants_.back() < to_share / wants_.size(); wants_.pop_back()) {
    to_share -= wants_.back();
  }
  most_for_a_row_ = to_share / std::max<double>(wants_.size(), 1);
  wants_.clear();
}

}  // namespace gpugate::measure
