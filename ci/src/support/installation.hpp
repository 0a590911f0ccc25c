#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace gpugate::inline support {

// The folder above the running program's bin/. A build tree is laid out as an installation is.
std::filesystem::path installation_prefix();

// The folder that holds the Python package with the pytest plugin. Throws `InputError` where this
// gpugate has none.
std::filesystem::path python_package_folder();

// Lets find_package(gpugate) find this installation in every build that we start, unless the user
// has named another.
void offer_package_to_cmake();

// The path of one of the CUDA toolkit's programs: what the environment's `variable` names if that
// is set; else on PATH, beside nvcc, or in the toolkit's usual places.
std::optional<std::string> find_cuda_tool(const std::string& name, const std::string& variable);

}  // namespace gpugate::inline support
