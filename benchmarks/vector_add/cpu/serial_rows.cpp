#include <span>
#include <vector>

#include "gpugate/harness.hpp"
#include "vector_add/pattern.hpp"
#include "vector_add/serial.hpp"

namespace vector_add {
namespace {

void time_serial(gpugate::Bench& bench) {
  const std::size_t size = bench.size();
  std::vector<float> a(size);
  std::vector<float> b(size);
  std::vector<float> out(size);
  fill_repeating(std::as_writable_bytes(std::span(a)), pattern<float>().a);
  fill_repeating(std::as_writable_bytes(std::span(b)), pattern<float>().b);
  bench.bytes(3 * size * sizeof(float));
  bench.tag("series", "cpu/float");
  bench.measure_cpu([&] {
    add_serial<float>({a.data(), b.data(), out.data(), size});
    gpugate::keep(out.front());
  });
  bench.check(repeats(std::as_bytes(std::span(out)), pattern<float>().sum));
}

const bool serial_rows = gpugate::add_benchmark(
    "cpu/serial/float", {50'000, 1 << 18, 1 << 20, 1 << 22, 1 << 24, 1 << 26, 1 << 28},
    time_serial);

}  // namespace
}  // namespace vector_add
