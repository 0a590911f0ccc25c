#pragma once

#include "config/yaml_value.hpp"
#include "model/policy.hpp"

namespace gpugate {

// What a config holds under `policy:`.
Policy read_policy_section(const YamlValue& section);

// Says where a policy key belongs, if `top` holds one.
void refuse_policy_keys(const YamlValue& top);

}  // namespace gpugate
