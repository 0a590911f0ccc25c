#pragma once

#include <filesystem>
#include <string>

#include "measure/drivers/driver.hpp"

namespace gpugate::measure {

// Removes what an earlier run kept in `folder`, and nothing else.
void clear_results(const std::filesystem::path& folder);

// Each of these keeps nothing where `folder` is empty. Numbers give the order of both sides' runs.
Process keep_result(const std::filesystem::path& folder, int number, const std::string& program,
                    ResultFile result);
void keep_evidence(const std::filesystem::path& folder, const Evidence& evidence);

}  // namespace gpugate::measure
