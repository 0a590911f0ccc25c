#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.hpp"

namespace gpugate::render {

inline constexpr std::string_view no_gpu_heading = "no GPU code was checked";
inline constexpr std::string_view config_heading = "The config differs from the base's";

// A reason in words.
struct Sentence {
  std::string finding;
  std::string advice;   // may be empty
  std::string command;  // for the reader to run; it must stay fit to paste

  // All but the command, which is to follow it.
  [[nodiscard]] std::string prose() const;
};

// Reasons that differ only in their numbers make one sentence, which gives their ranges.
Sentence sentence_of(const std::vector<const Reason*>& alike);

// The whole sentence, on one line.
std::string text_of(const Reason& reason);

// The verdict in one sentence, with the counts of its rows.
std::string headline_of(const Verdict& verdict);

}  // namespace gpugate::render
