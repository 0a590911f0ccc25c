#include "detail/host/context.hpp"

#include <cstdlib>
#include <fstream>

namespace gpugate::harness {
namespace {

std::string cpu_model() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return {};
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Context host_context(const Build& build) {
  const std::string nvcc = build.nvcc_version;
  return {
      {"gpugate_harness", "1"},
      {"gpu", "none"},
      {"cpu", cpu_model()},
      {"compiler", (nvcc.empty() ? "" : "nvcc " + nvcc + ", ") + build.host_compiler},
      {"build_type", build.type},
      {"optimized", build.optimized ? "true" : "false"},
      {"commit", environment("GPUGATE_COMMIT")},
      {"machine", environment("GPUGATE_MACHINE")},
  };
}

}  // namespace gpugate::harness
