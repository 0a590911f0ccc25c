#include "storage/side_machine.hpp"

#include <algorithm>
#include <tuple>

namespace gpugate {

Fingerprint machine_of(const std::vector<Process>& processes) {
  const auto best = std::ranges::max_element(processes, {}, [](const Process& process) {
    const Fingerprint& known = process.fingerprint;
    return std::tuple{has_gpu(known), !known.power_limit.empty(), !known.cpu.empty()};
  });
  return best == processes.end() ? Fingerprint{} : best->fingerprint;
}

}  // namespace gpugate
