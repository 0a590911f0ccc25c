#pragma once

#include <filesystem>

#include "model/results.hpp"

// A result file cut down to what the gate reads from it, digit for digit, and packed by gzip.
// Every function here throws `InputError`, naming the file and the cause.

namespace gpugate::formats {

// By its name.
bool is_condensed_result(const std::filesystem::path& file);

// Replaces `file`, from which `process` was read, with "NAME.gpugate.gz".
void condense_result(const std::filesystem::path& file, const Process& process);

Process read_condensed_result(const std::filesystem::path& file);

}  // namespace gpugate::formats
