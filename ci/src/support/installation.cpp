#include "support/installation.hpp"

#include <cstdlib>
#include <system_error>
#include <vector>

#include "support/error.hpp"
#include "support/subprocess.hpp"

namespace gpugate::inline support {

std::filesystem::path installation_prefix() {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
}

std::filesystem::path python_package_folder() {
  auto folder = installation_prefix() / "lib/gpugate/python";
  if (!std::filesystem::exists(folder / "gpugate/libgpugate_sampler.so")) {
    throw InputError(folder.string() +
                     ": the plugin for Python projects is missing; install gpugate with pip, or "
                     "with its harness");
  }
  return folder;
}

void offer_package_to_cmake() {
  const auto package = installation_prefix() / "lib/cmake/gpugate";
  if (std::error_code absent; std::filesystem::exists(package, absent)) {
    ::setenv("gpugate_ROOT", package.c_str(), 0);
  }
}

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
