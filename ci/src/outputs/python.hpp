#pragma once

#include <filesystem>
#include <string>

namespace gpugate {

// The folder that holds the package `gpugate_report`: PREFIX/share/gpugate/python for an installed
// program, else reports/ in the source tree. Throws an InputError where neither exists.
std::filesystem::path find_report_package();

// The interpreter that draws reports: GPUGATE_PYTHON, else the checkout's .venv, else the first
// python3 on PATH with matplotlib and Jinja2. Throws an InputError that says what to install.
std::string find_report_python();

}  // namespace gpugate
