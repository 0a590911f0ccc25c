#pragma once

#include <filesystem>

#include "model/experiment.hpp"

namespace gpugate::formats {

// An experiment is stored as the folders `base` and `head` of its result files, and beside them one
// file with all the rest. Each function throws `InputError`, naming the file and the cause.

void write_experiment(const std::filesystem::path& folder, const Experiment& experiment);

// A program writes a few thousand bytes for each row of each process. This condenses the result
// files where they would bring the report's folder near 20 MB.
void condense_large_results(const std::filesystem::path& folder, const Experiment& experiment);

// `experiment` holds two sides as read. Where `head` is a folder of a stored experiment, and both
// sides are still that experiment's, this fills in the rest and returns true.
bool restore_experiment(Experiment& experiment, const std::filesystem::path& head);

}  // namespace gpugate::formats
