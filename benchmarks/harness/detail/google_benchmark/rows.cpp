#include "detail/google_benchmark/rows.hpp"

#include <benchmark/benchmark.h>

#include <memory>
#include <optional>
#include <utility>

#include "detail/google_benchmark/row_turns.hpp"
#include "detail/host/counters.hpp"

namespace gpugate::harness {
namespace {

std::string label_of(const Measurement& measurement) {
  std::string label;
  for (const auto& [key, value] : measurement.tags) {
    label.append(label.empty() ? "" : " ").append(key).append("=").append(value);
  }
  return label;
}

void report(benchmark::State& state, const Measurement& measurement, std::size_t repetition) {
  if (!measurement.failure.empty() || !measurement.samples) {
    // Skips too: Google Benchmark 1.7 has no other way to say one.
    state.SkipWithError(measurement.failure.c_str());
    return;
  }
  const double seconds = time_of_one_run(measurement, repetition).count();
  while (state.KeepRunning()) {
    state.SetIterationTime(seconds);
  }
  state.SetLabel(label_of(measurement));
  for (const auto& [name, value] : counters_of(measurement, Seconds{seconds})) {
    state.counters[name] = value;
  }
}

}  // namespace

void add_row(const std::string& name, std::function<Measurement()> measure) {
  struct Progress {
    Measurement measurement;
    std::size_t calls = 0;
  };
  const auto row = [name, measure = std::move(measure),
                    progress = std::make_shared<Progress>()](benchmark::State& state) {
    const HarnessRow reporting;
    const std::size_t repetition = progress->calls++ % repetitions;
    if (repetition == 0) {
      progress->measurement = measure();
      end_harness_row(name, progress->measurement.failure);
    }
    report(state, progress->measurement, repetition);
  };
  benchmark::RegisterBenchmark(name.c_str(), row)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace gpugate::harness
