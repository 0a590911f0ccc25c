#include <algorithm>
#include <cmath>
#include <string>

#include "judge/constants.hpp"
#include "judge/statistics/interval.hpp"

namespace gpugate::judge {
namespace {

bool is_beside_gpu(const Observation& observation) {
  const Fingerprint& machine = observation.process->fingerprint;
  // Google Benchmark programs time GPU work by hand, and their names say so.
  return machine.gpu.empty() ? observation.row->name.find("/manual_time") != std::string::npos
                             : has_gpu(machine);
}

// A row that hangs on the host, or on the card's power, shifts by a few times its noise. It may
// also sit still for a minute and then jump. The link to a GPU doubles both.
double shift_by_the_host(Observations base, Observations head, double spread) {
  const Observation& latest = head.back();
  const bool beside_gpu = is_beside_gpu(latest);
  const bool is_exposed =
      (beside_gpu && (latest.row->host_bound == true || base.front().row->host_bound == true)) ||
      latest.row->throttled_samples > latest.row->samples;
  if (latest.row->host_bound == false && !is_exposed) {
    return 0;
  }
  const double jitter =
      beside_gpu ? std::min(kernel_jitter_seconds / latest.seconds, most_jitter) : 0;
  const double noise =
      std::max(std::hypot(spread, repetition_deviation_of(base, head)) - jitter, 0.0);
  const double exposure = is_exposed ? 1 : std::min(noise / noise_that_shows_the_host, 1.0);
  return (beside_gpu ? 2 : 1) * std::max(exposure * host_jump, shift_per_noise * noise);
}

}  // namespace

double shift_allowance(Observations base, Observations head, double spread,
                       const Conditions& conditions) {
  if (conditions.interleaved) {
    return 0;
  }
  const bool stays_on_card =
      head.back().row->host_bound == false && base.front().row->host_bound != true;
  if (conditions.other_card && !stays_on_card) {
    return host_shift;
  }
  const double by_host = shift_by_the_host(base, head, spread);
  // Beside a GPU, a steady past does not rule out a jump.
  const double by_time = conditions.shifts_seen ? std::max(*conditions.shifts_seen,
                                                           is_beside_gpu(head.back()) ? by_host : 0)
                                                : spread + by_host;
  const double by_card = std::max(conditions.other_card ? card_shift : 0,
                                  std::abs(conditions.control_shift.value_or(0)));
  return std::min(least_shift + by_time + by_card, largest_shift);
}

}  // namespace gpugate::judge
