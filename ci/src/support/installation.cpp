#include "support/installation.hpp"

#include <cstdlib>
#include <system_error>

#include "support/error.hpp"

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

}  // namespace gpugate::inline support
