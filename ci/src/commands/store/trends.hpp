#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/config/config.hpp"
#include "model/history.hpp"
#include "model/verdict.hpp"

namespace gpugate::commands {

// Adds the head's run to the config's history. Returns a note on whether it did.
Reason add_run_to_history(const formats::Config& config, const std::string& commit,
                          const Side& head, const Verdict& verdict,
                          const std::vector<Acceptance>& acceptances);

// The recent trends of the verdict's rows on its machine class, where there is a history. One that
// cannot be read becomes a note.
std::optional<History> trends_for(const formats::Config& config, Verdict& verdict);

}  // namespace gpugate::commands
