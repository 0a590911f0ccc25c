#include "measure/run/forecast.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <string>

#include "support/progress.hpp"

namespace gpugate::measure {
namespace {

std::string rough_text(Seconds time) {
  using std::chrono::minutes;
  return time < minutes(2) ? fmt::format("{:.0f} s", std::max(time.count(), 1.0))
                           : fmt::format("{:.0f} min", time / minutes(1));
}

}  // namespace

bool is_long(Seconds first_round, const Sampling& sampling) {
  return first_round > sampling.budget.value_or(default_budget) / 4;
}

void announce_forecast(Seconds first_round, const Sampling& sampling) {
  if (!is_long(first_round, sampling)) {
    return;
  }
  announce(fmt::format("the first round will take up to about {}{}", rough_text(first_round),
                       !sampling.budget && 2 * first_round > default_budget
                           ? ", and reruns at most as long again"
                           : ""));
  if (first_round > sampling.budget.value_or(default_budget)) {
    constexpr int fewest_useful_processes = 5;
    announce(fmt::format(
        "the budget limits only reruns; to shorten the first round, choose rows with \"quick\" in "
        "the config or with --filter, or split them over GPUs with --shard{}",
        sampling.processes > fewest_useful_processes
            ? fmt::format(". --processes {} is quicker too, but less precise",
                          fewest_useful_processes)
            : ""));
  }
}

}  // namespace gpugate::measure
