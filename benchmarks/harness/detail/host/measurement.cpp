#include "detail/host/measurement.hpp"

#include <algorithm>
#include <new>

#ifdef GPUGATE_HAS_CUDA
#include "gpugate/cuda/error.hpp"
#endif

namespace gpugate::harness {

#ifndef GPUGATE_HAS_CUDA
void begin_set_up(Measurement& /*measurement*/) {}
#endif

void run_once(Measurement& measurement, std::size_t size, const BenchFunction& function) {
  const std::string skipped = "skipped: ";
  measurement.samples.reset();
  measurement.checked = false;
  try {
    Bench bench(measurement, size);
    function(bench);
    measurement.failure = fault_of(measurement);
#ifdef GPUGATE_HAS_CUDA
  } catch (const cuda::SwitchedOff& reason) {
    measurement.failure = skipped + "switched off: " + reason.what();
  } catch (const cuda::Unavailable& reason) {
    measurement.failure = skipped + reason.what();
#endif
  } catch (const Skip& reason) {
    measurement.failure = skipped + reason.what();
  } catch (const std::bad_alloc&) {
    measurement.failure = skipped + "out of host memory";
  } catch (const std::exception& error) {
    measurement.failure = *error.what() == '\0' ? "an exception with no message" : error.what();
  }
}

Measurement run_function(const std::string& name, std::size_t size, const BenchFunction& function,
                         const Point& point) {
  Measurement measurement{.name = name, .point = point, .tags = {point.begin(), point.end()}};
  do {
    begin_set_up(measurement);
    run_once(measurement, size, function);
  } while (measurement.failure.empty() && measurement.series.wants_more());
  if (!measurement.failure.empty() && !measurement.placements.is_first()) {
    measurement.failure +=
        " (in a later run of its function; if that can run only once, measure with {.set_up_once = "
        "true})";
  }
  measurement.spacers.reset();
  return measurement;
}

std::string fault_of(const Measurement& measurement) {
  if (!measurement.samples) {
    return "the benchmark timed nothing: call measure() or measure_cpu()";
  }
  if (!measurement.checked) {
    return "the benchmark did not check its output: call check() after measuring";
  }
  if (measurement.cold && measurement.peak_bytes_per_second > 0 &&
      !measurement.series.wants_more()) {
    // The last writes may still sit in L2 when the clock stops.
    const Seconds least{(measurement.bytes - measurement.l2_bytes) /
                        measurement.peak_bytes_per_second};
    if (std::ranges::max(measurement.samples->repetition_times) < least) {
      return "faster than the card's memory allows: the work skips some of its data, or bytes() "
             "counts too much";
    }
  }
  return {};
}

Seconds time_of_one_run(const Measurement& measurement, std::size_t repetition) {
  return measurement.samples
             ? measurement.samples->repetition_times.at(repetition) / std::max(measurement.batch, 1)
             : Seconds{};
}

void require_unmeasured(const Measurement& measurement) {
  if (measurement.samples) {
    throw std::logic_error("the benchmark measured twice: register one for each piece of work");
  }
}

}  // namespace gpugate::harness
