#include "judge/statistics/interval.hpp"

#include <array>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

#include "judge/constants.hpp"
#include "model/statistics.hpp"

namespace gpugate::judge {
namespace {

// The degrees of freedom of a spread that many samples stand behind: t is then the normal quantile.
constexpr std::size_t known_spread = 1000;

// Sample by sample where the gate saw the samples, since each has its partner in time.
double log_ratio_of(const Row& base, const Row& head) {
  for (const auto times : {&Row::sample_seconds, &Row::repetition_seconds}) {
    if (!(base.*times).empty() && (base.*times).size() == (head.*times).size()) {
      return middle_mean(log_ratios(base.*times, head.*times));
    }
  }
  return std::log(median_seconds(head)) - std::log(median_seconds(base));
}

// One for each pair of processes that took turns.
std::vector<double> pair_ratios(Observations base, Observations head) {
  std::map<std::string_view, const Row*> partners;
  for (const Observation& observation : base) {
    if (!observation.process->pair.empty()) {
      partners.emplace(observation.process->pair, observation.row);
    }
  }
  std::vector<double> ratios;
  for (const Observation& observation : head) {
    if (const auto partner = partners.extract(observation.process->pair)) {
      ratios.push_back(log_ratio_of(*partner.mapped(), *observation.row));
    }
  }
  return ratios;
}

// A rerun holds fewer rows than the first round, and comes later; either can move both sides
// alike. Taking out each round's level keeps that from passing for noise.
Difference difference_within_rounds(Observations base, Observations head) {
  std::map<int, std::array<std::vector<double>, 2>> rounds;
  for (const Observation& observation : base) {
    rounds[observation.process->round][0].push_back(observation.log_seconds);
  }
  for (const Observation& observation : head) {
    rounds[observation.process->round][1].push_back(observation.log_seconds);
  }
  std::erase_if(
      rounds, [](const auto& round) { return round.second[0].empty() || round.second[1].empty(); });
  if (rounds.size() < 2) {
    return difference_of(log_seconds_of(base), log_seconds_of(head));
  }
  std::array<std::vector<double>, 2> centred;
  for (const auto& [round, sides] : rounds) {
    const double level = std::midpoint(median(sides[0]), median(sides[1]));
    for (const std::size_t side : {0U, 1U}) {
      for (const double value : sides.at(side)) {
        centred.at(side).push_back(value - level);
      }
    }
  }
  Difference difference = difference_of(centred[0], centred[1]);
  // Each level taken out costs a degree of freedom.
  const std::size_t all = difference.degrees_of_freedom;
  difference.degrees_of_freedom = std::max(all, rounds.size()) - rounds.size() + 1;
  difference.standard_error *=
      std::sqrt(static_cast<double>(all) / static_cast<double>(difference.degrees_of_freedom));
  return difference;
}

std::optional<double> stated_noise_of(Observations base, Observations head) {
  const std::optional<double> then = base.front().row->stated_noise;
  const std::optional<double> now = head.front().row->stated_noise;
  // Stored numbers state none, and the other side then speaks for both.
  return std::max(then, now);
}

// A lone process hides the noise between processes, which is then assumed to be as large as that
// between its repetitions, or between its samples where its file states that.
void assume_unseen_noise(Observations base, Observations head, Difference& difference) {
  const double of_both_sides =
      std::sqrt(1 / static_cast<double>(base.size()) + 1 / static_cast<double>(head.size()));
  if (const auto stated = stated_noise_of(base, head)) {
    difference.standard_error =
        std::max(difference.spread, std::hypot(*stated, least_lone_spread)) * of_both_sides;
    difference.degrees_of_freedom = known_spread;
    return;
  }
  const std::size_t repetitions = std::max(base.front().row->repetition_seconds.size(),
                                           head.front().row->repetition_seconds.size());
  const bool is_seen = repetitions > 2 || difference.degrees_of_freedom + 1 >= enough_processes;
  const double spread = std::max(
      difference.spread,
      is_seen ? std::hypot(repetition_deviation_of(base, head), least_lone_spread) : unseen_spread);
  difference.standard_error = spread * of_both_sides;
  difference.degrees_of_freedom =
      std::max({difference.degrees_of_freedom, 2 * repetitions - 2, 2 * enough_processes - 2});
}

}  // namespace

MeanChange mean_change_of(Observations base, Observations head) {
  // A baseline keeps only medians, and a mean of samples does not compare with those.
  const auto detail_of = [](const Row& row) {
    return row.sample_seconds.empty() ? std::min<std::size_t>(row.repetition_seconds.size(), 2) : 3;
  };
  const std::size_t detail = std::min(detail_of(*base.back().row), detail_of(*head.back().row));
  MeanChange change;
  Difference& difference = change.of_processes;
  for (const auto& [side, sign] : {std::pair(base, -1), {head, 1}}) {
    std::vector<double> means;
    std::vector<double> logs;
    for (const Observation& one : side) {
      const bool by_sample = detail == 3 && !one.row->sample_seconds.empty();
      const double seen = mean(by_sample ? one.row->sample_seconds : one.row->repetition_seconds);
      means.push_back(detail == 1 ? one.seconds
                                  : counter_of(*one.row, mean_counter).value_or(seen));
      logs.push_back(std::log(means.back()));
    }
    change.estimate += sign * std::log(mean(means));
    change.usual_rise_seconds += sign * median(means);
    difference.estimate += sign * mean(logs);
    difference.standard_error =
        std::hypot(difference.standard_error, standard_deviation(logs) / std::sqrt(logs.size()));
  }
  difference.degrees_of_freedom = std::min(base.size(), head.size()) - 1;
  return change;
}

Interval interval_of(Observations base, Observations head, const Conditions& conditions,
                     double tail) {
  const std::size_t fewer = std::min(base.size(), head.size());
  const std::vector<double> ratios =
      conditions.interleaved ? pair_ratios(base, head) : std::vector<double>{};
  // A confirmation that has lost one pair to a disturbance is still sharpest in pairs.
  const bool in_turns = ratios.size() + 1 >= enough_processes && 2 * ratios.size() >= fewer;
  Difference difference = in_turns ? difference_of(ratios)
                          : conditions.interleaved
                              ? difference_within_rounds(base, head)
                              : difference_of(log_seconds_of(base), log_seconds_of(head));
  const double seen_error =
      std::max(difference.standard_error, repetition_deviation_of(base, head) / 2);
  if (fewer == 1) {
    assume_unseen_noise(base, head, difference);
  }
  Interval interval{
      .base_level = trimmed_mean(log_seconds_of(base)),
      .estimate = difference.estimate,
      .standard_error = difference.standard_error,
      .spread = difference.spread,
      .noise = t_quantile(tail, difference.degrees_of_freedom) * difference.standard_error,
      .allowance = shift_allowance(base, head, difference.spread, conditions)};
  if (difference.tied) {
    // Two times a hair apart can round to neighbouring ticks in every process.
    interval.allowance += std::log1p(timer_tick_of(base, head) / std::exp(interval.base_level));
  }
  if (fewer < enough_processes) {
    // A few values can agree by chance, so the repetitions set a floor. Student's t is also wide
    // enough here to excuse any slowdown, so the width has a ceiling too.
    const double wide_t = t_quantile(tail, 2 * enough_processes - 2);
    const double widest = std::max(gross_change, wide_t * seen_error / 2) - interval.allowance;
    const double narrowest =
        wide_t * repetition_deviation_of(base, head) /
        std::sqrt(static_cast<double>(fewer * head.front().row->repetition_seconds.size()) / 2);
    interval.noise = std::min(std::max(interval.noise, narrowest), std::max(widest, 0.0));
  }
  // The normal approximation to the noncentral t. An assumed spread does not vary.
  const double degrees =
      fewer == 1 ? known_spread : std::max<double>(difference.degrees_of_freedom, 1);
  interval.bound_error =
      std::hypot(interval.standard_error, interval.noise / std::sqrt(2 * degrees));
  return interval;
}

}  // namespace gpugate::judge
