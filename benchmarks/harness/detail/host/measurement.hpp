#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "detail/host/placement.hpp"
#include "detail/host/points.hpp"
#include "detail/host/sampling.hpp"
#include "gpugate/harness/bench.hpp"

namespace gpugate::harness {

class Spacers;

// All that a benchmark's function found out.
struct Measurement {
  std::string name;  // as the gate knows the row
  Point point;
  std::optional<Samples> samples;  // set once this set-up has measured
  int batch = 0;                   // the launches in a sample's graph; 0 for any other timing
  bool checked = false;
  bool host_bound = true;
  bool cold = false;
  Seconds gpu_time{};        // of one traced run
  bool is_recorded = false;  // the recorder times its samples
  // Of one run of the work.
  double bytes = 0;
  double flops = 0;
  double items = 0;
  std::optional<std::size_t> peak_device_bytes;  // of GPU work only
  std::map<std::string, double> own_counters;
  int other_processes = 0;
  std::map<std::string, std::string> tags;
  // The card's, for work that stays on it. Zero otherwise.
  double peak_bytes_per_second = 0;
  double l2_bytes = 0;
  // An error, or "skipped: " and the reason. Such a row reports no time.
  std::string failure;
  Series series;
  Placements placements;
  std::chrono::steady_clock::time_point set_up_began = std::chrono::steady_clock::now();
  Seconds loading{};  // since then, in runs of the work that compiled or tuned it
  std::vector<std::size_t> buffer_sizes;  // of the last set-up, on the device
  std::shared_ptr<Spacers> spacers;
};

class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Call it before each run of the function.
void begin_set_up(Measurement& measurement);

// Whatever the function throws becomes the measurement's `failure`.
void run_once(Measurement& measurement, std::size_t size, const BenchFunction& function);

// Both of those, as often as the row needs.
Measurement run_function(const std::string& name, std::size_t size, const BenchFunction& function,
                         const Point& point = {});

// Why the measurement cannot be believed, or nothing.
std::string fault_of(const Measurement& measurement);

void require_unmeasured(const Measurement& measurement);

// Zero where nothing was measured.
Seconds time_of_one_run(const Measurement& measurement, std::size_t repetition);

}  // namespace gpugate::harness
