#pragma once

#include <cstddef>

#include "judge/statistics/observation.hpp"

namespace gpugate::judge {

// Processes that are grossly slower than the usual one. A trimmed mean passes over a few of those,
// so they are counted: on unchanged code, each is as likely to fall on one side as on the other
// (Fisher's exact test).
struct SlowMode {
  std::size_t in_base = 0;
  std::size_t in_head = 0;
  double excess = 0;  // the head's share of them, less the base's
  double chance = 1;  // that unchanged code puts so many in the head
  double change = 0;  // of the head's slow processes from the usual one, as a logarithm
};

// A median also passes over stalls that come in a few samples of a process.
struct Stalls {
  double change = 0;  // how much more they add to the head's mean time, as a logarithm
  bool is_sure = false;
};

// There are none where the sides' samples are not of one kind.
Stalls stalls_of(Observations base, Observations head, double tail);

// Neither side may be empty. `allowance` is that of the row's interval.
SlowMode slow_mode_of(Observations base, Observations head, double allowance);

}  // namespace gpugate::judge
