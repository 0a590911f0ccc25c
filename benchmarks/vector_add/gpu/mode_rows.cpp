#include <array>
#include <string>

#include "detail/device/nvml.hpp"
#include "detail/host/turns.hpp"
#include "gpugate/harness.hpp"
#include "mode_timing.hpp"
#include "vector_add/kernels.hpp"

namespace vector_add {
namespace {

void add_mode_row(const MemoryMode& mode, std::optional<Phase> phase) {
  constexpr std::array phase_names{"copy_in", "kernel", "copy_out"};
  const std::string phase_name = phase ? phase_names.at(static_cast<std::size_t>(*phase)) : "job";
  gpugate::add_benchmark(
      "mode/" + std::string(mode.name) + '/' + phase_name, {1 << 22, 1 << 28},
      [=](gpugate::Bench& bench) {
        bench.tag("mode", mode.name);
        bench.tag("phase", phase_name);
        if (mode.is_managed()) {
          gpugate::harness::require_card_alone(gpugate::harness::sibling_processes());
        }
        time_mode(bench, mode, operation_of(add_tuned<float>), phase);
      });
}

const bool mode_rows = [] {
  recycles_host_arrays = true;
  for (const MemoryMode& mode : memory_modes) {
    for (const Phase phase : mode.phases) {
      add_mode_row(mode, phase);
    }
    add_mode_row(mode, std::nullopt);
  }
  return true;
}();

}  // namespace
}  // namespace vector_add
