#pragma once

#include <filesystem>
#include <string>

#include "model/experiment.hpp"

// An experiment is stored as the folders `base` and `head` of its result files, and beside them one
// file with all the rest. Each function throws `InputError`, naming the file and the cause.
namespace gpugate::formats {

// The first experiment of a check lies in `folder` itself, and the others in "2", "3" and so on.
std::filesystem::path experiment_folder(const std::filesystem::path& folder, std::size_t index);

// Tells whether a side is the one that was measured, wherever it is read from.
std::string digest_of(const Side& side);

void write_experiments(const std::filesystem::path& folder, const Experiments& experiments);

// A program writes a few thousand bytes for each row of each process. This condenses the result
// files where they would bring the report's folder near 20 MB.
void condense_large_results(const std::filesystem::path& folder, const Experiments& experiments);

// `read` holds two sides as read. Where `head` is a folder of a stored check, and both sides are
// still that check's, this gives its experiments. Otherwise it gives none.
Experiments restore_experiments(const Experiment& read, const std::filesystem::path& head);

}  // namespace gpugate::formats
