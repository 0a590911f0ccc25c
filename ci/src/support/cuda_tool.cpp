#include "support/cuda_tool.hpp"

#include <filesystem>
#include <vector>

#include "support/subprocess.hpp"

namespace gpugate::inline support {

std::optional<std::string> find_cuda_tool(const std::string& name, const std::string& variable) {
  namespace fs = std::filesystem;
  std::vector<fs::path> candidates{name};
  if (const auto nvcc = find_program(environment_value("CUDACXX").value_or("nvcc"))) {
    candidates.push_back(fs::canonical(*nvcc).replace_filename(name));
  }
  for (const char* home : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const auto toolkit = environment_value(home)) {
      candidates.push_back(fs::path(*toolkit) / "bin" / name);
    }
  }
  candidates.push_back(fs::path("/usr/local/cuda/bin") / name);
  if (const auto chosen = environment_value(variable); chosen && !chosen->empty()) {
    candidates = {*chosen};
  }
  for (const auto& candidate : candidates) {
    if (const auto found = find_program(candidate.string())) {
      return fs::absolute(*found).string();
    }
  }
  return std::nullopt;
}

}  // namespace gpugate::inline support
