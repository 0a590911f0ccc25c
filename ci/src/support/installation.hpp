#pragma once

#include <filesystem>

namespace gpugate::inline support {

// The folder above the running program's bin/. A build tree is laid out as an installation is.
std::filesystem::path installation_prefix();

// The folder that holds the Python package with the pytest plugin. Throws `InputError` where this
// gpugate has none.
std::filesystem::path python_package_folder();

// Lets find_package(gpugate) find this installation in every build that we start, unless the user
// has named another.
void offer_package_to_cmake();

}  // namespace gpugate::inline support
