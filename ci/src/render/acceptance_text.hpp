#pragma once

#include <string>
#include <string_view>

#include "model/acceptance.hpp"
#include "render/reason_text.hpp"
#include "render/reason_values.hpp"

namespace gpugate::render {

// The words of the reasons that concern slowdowns that are meant.
Sentence acceptance_sentence(Why code, const ReasonValues& values);

// What `gpugate accept` prints of the file that it wrote.
std::string acceptance_text(const Acceptance& acceptance, std::string_view shown_file);

}  // namespace gpugate::render
