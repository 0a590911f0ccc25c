#pragma once

#include <algorithm>

#include "render/wording/reason_text.hpp"

namespace gpugate {

inline std::vector<std::string> texts_of(const Reasons& reasons) {
  std::vector<std::string> texts(reasons.size());
  std::ranges::transform(reasons, texts.begin(), render::text_of);
  return texts;
}

}  // namespace gpugate
