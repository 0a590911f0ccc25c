#include "detail/device/control.hpp"

#include "detail/device/evidence.hpp"
#include "detail/device/kernels.hpp"
#include "detail/host/rows.hpp"
#include "gpugate/cuda/buffer.hpp"

namespace gpugate::harness {
namespace {

void time_control(Bench& bench) {
  // 256 MiB an array, far past any L2, like the large kernels that it stands for.
  constexpr std::size_t count = std::size_t{1} << 24;
  const cuda::DeviceBuffer<uint4> words(3 * count);
  const ControlArrays arrays{words.data(), words.data() + count, words.data() + 2 * count, count};
  launch_control_fill(arrays, nullptr);
  bench.bytes(words.bytes());
  bench.measure([&](cudaStream_t stream) { launch_control(arrays, stream); });
  const cuda::DeviceBuffer<int> wrong(std::vector{0});
  launch_control_check(arrays, wrong.data(), nullptr);
  bench.check(wrong.to_host().front() == 0);
}

}  // namespace

std::string add_control(const std::string& filter) {
  if (evidence_is_wanted()) {
    return filter;
  }
  const std::string name = "gpugate/control";
  add_row(name, [measurement = run_function(name, 0, time_control)] { return measurement; });
  const bool takes_the_rest = filter.empty() || filter == "all" || filter.starts_with('-');
  return takes_the_rest ? filter : '(' + filter + ")|^" + name + '/';
}

}  // namespace gpugate::harness
