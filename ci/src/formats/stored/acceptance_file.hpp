#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/policy.hpp"

namespace gpugate::formats {

// Beside the config. Each acceptance is a file of its own, so that two changes never conflict.
inline constexpr std::string_view acceptance_folder = "gpugate-accepted";

// By its place and its ending.
bool is_acceptance_file(const std::filesystem::path& file);

// Both throw `InputError` with the file and the line.
Acceptance parse_acceptance(const std::string& text, const std::filesystem::path& file);
std::vector<Acceptance> read_acceptances(const std::filesystem::path& root);

std::string acceptance_to_text(const Acceptance& acceptance);

}  // namespace gpugate::formats
