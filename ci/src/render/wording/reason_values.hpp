#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "render/wording/reason_text.hpp"

namespace gpugate::render {

// The values of one reason in words, or of several that are alike. A value that is absent or of
// another type, as in an edited file, reads as empty.
class ReasonValues {
 public:
  explicit ReasonValues(std::vector<const Reason*> alike) : alike_(std::move(alike)) {}

  [[nodiscard]] double number(std::size_t place) const;
  [[nodiscard]] std::string percent(std::size_t place) const;  // "9.5%", or "9.5–36.3%"
  [[nodiscard]] std::string count(std::size_t place, std::string_view noun,
                                  std::string_view plural = {}) const;

  // A text, a number, or a list of up to `limit` names or reasons.
  [[nodiscard]] std::string text(std::size_t place, std::size_t limit = 5) const;
  [[nodiscard]] Sentence sentence(std::size_t place) const;

  // The first line of a reason's finding: a failure may carry a log.
  [[nodiscard]] std::string opening(std::size_t place) const;

  // `pattern`, with each {} taking the next value's `text`.
  [[nodiscard]] std::string in(std::string_view pattern) const;

 private:
  std::vector<const Reason*> alike_;
};

}  // namespace gpugate::render
