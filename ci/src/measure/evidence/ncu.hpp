#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "formats/evidence/ncu_log.hpp"
#include "support/subprocess.hpp"

namespace gpugate::measure {

// Sets how many seconds the counters may take. 0 switches them off.
inline constexpr const char* counter_seconds_variable = "GPUGATE_COUNTER_SECONDS";

// The message says why, and what to do about it.
class CountersUnread : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// GPUGATE_NCU if that is set; else where the CUDA toolkit's programs are.
std::optional<std::string> find_ncu();

// Nsight Compute, which reads the card's counters while a harness program runs.
class Ncu {
 public:
  // Throws `CountersUnread` where it is not installed.
  explicit Ncu(std::filesystem::path scratch);

  // Runs each benchmark of `command` once, and counts the first launches of their timed work.
  // Throws `CountersUnread` where it counts none.
  [[nodiscard]] std::vector<formats::CountedLaunch> count(Command command,
                                                          std::int64_t most_launches) const;

 private:
  std::filesystem::path scratch_;
  std::vector<std::string> words_;  // the tool, and the options of every run
};

}  // namespace gpugate::measure
