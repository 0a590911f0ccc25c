#include <gpugate/harness.hpp>

#include "search.hpp"

namespace {

void lookup(gpugate::Bench& bench) {
  const auto values = evens(bench.size());
  int found = 0;
  bench.measure_cpu([&] {
    found = 0;
    for (int query = 0; query < 100; ++query) {
      found += contains(values, query * 81) ? 1 : 0;
    }
  });
  bench.check(found == 50);
}
GPUGATE_BENCHMARK(lookup, 4096);

}  // namespace
