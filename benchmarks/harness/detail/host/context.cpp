#include "detail/host/context.hpp"

#include <cstdlib>

#include "protocol/machine.hpp"

namespace gpugate::harness {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Context host_context(const Build& build) {
  const std::string nvcc = build.nvcc_version;
  return {
      {"gpugate_harness", "1"},
      {"gpu", "none"},
      {"cpu", protocol::cpu_name()},
      {"compiler", (nvcc.empty() ? "" : "nvcc " + nvcc + ", ") + build.host_compiler},
      {"build_type", build.type},
      {"optimized", build.optimized ? "true" : "false"},
      {"commit", environment("GPUGATE_COMMIT")},
      {"machine", environment("GPUGATE_MACHINE")},
  };
}

}  // namespace gpugate::harness
