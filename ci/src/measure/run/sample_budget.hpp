#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "support/time.hpp"

namespace gpugate::measure {

// Deals out the sampling time of a round in turns. A row stops once its pair's ratio is known well
// enough, and the noisy rows share what that leaves. Only the noise decides, never the pair's own
// ratio, so stopping early biases nothing.
class SampleBudget {
 public:
  // `time` is for `pairs` pairs of `rows` rows, with their set-up.
  SampleBudget(Seconds time, int pairs, std::size_t rows);

  // Asked after each turn of both sides, with the samples in one and the time that all have taken.
  // A side that does not run the row has no samples.
  bool has_enough(const std::string& row, const std::vector<double>& base_seconds,
                  const std::vector<double>& head_seconds, std::size_t in_a_turn, Seconds spent);

  // Call it after each pair, with all the time that the pair took.
  void end_pair(Seconds spent);

 private:
  Seconds left_;
  int pairs_left_;
  Seconds most_for_a_row_;
  std::map<std::string, std::vector<double>> earlier_ratios_;  // of each row, one for each pair
  Seconds sampled_{};                                          // in this pair
  std::vector<Seconds> wants_;  // what each of its rows would have liked
};

}  // namespace gpugate::measure
