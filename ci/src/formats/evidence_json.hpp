#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "model/evidence.hpp"

namespace gpugate::formats {

enum class EvidenceForm : std::uint8_t {
  full,
  // For baselines: no timelines, counters or listings, and where there are traces, only the kernels
  // that they launched.
  compact,
};

// An object with a `version` of its own, to store alone or inside another file.
nlohmann::json evidence_to_json(const Evidence& evidence, EvidenceForm form);

// Reads either form. Throws `InputError`, naming `source`, if it is malformed or too new.
Evidence evidence_from_json(const nlohmann::json& object, const std::string& source);

nlohmann::json compiled_kernel_to_json(const CompiledKernel& kernel);

}  // namespace gpugate::formats
