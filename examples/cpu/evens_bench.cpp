#include <benchmark/benchmark.h>

#include "search.hpp"

namespace {

void make_evens(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(evens(4096));
  }
}
BENCHMARK(make_evens);

}  // namespace
