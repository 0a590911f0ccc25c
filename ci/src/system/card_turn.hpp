#pragma once

#include <optional>
#include <string>

#include "system/file_lock.hpp"
#include "system/nvidia_smi.hpp"

namespace gpugate {

// Waits until no other gate on this machine uses the card, and keeps the others waiting while it
// lives. A gate that this one starts, as a test of the project may, shares the turn.
class CardTurn {
 public:
  explicit CardTurn(const std::optional<Card>& card);
  ~CardTurn();
  CardTurn(const CardTurn&) = delete;
  CardTurn& operator=(const CardTurn&) = delete;
  CardTurn(CardTurn&&) = delete;
  CardTurn& operator=(CardTurn&&) = delete;

 private:
  std::optional<FileLock> lock_;
  std::string held_before_;
};

}  // namespace gpugate
