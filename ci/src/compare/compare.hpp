#pragma once

#include <filesystem>
#include <string>

#include "model/policy.hpp"
#include "model/verdict.hpp"

namespace gpugate {

struct CompareRequest {
  std::filesystem::path base;  // also a folder of baselines, of which the head's machine picks one
  std::filesystem::path head;
  Policy policy;
  std::string filter;  // empty takes every row
};

// Reads two sides that are measured already, judges them and names the causes.
Verdict compare_files(const CompareRequest& request);

}  // namespace gpugate
