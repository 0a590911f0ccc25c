#pragma once

#include <optional>
#include <string>

#include "measure/machine/nvidia_smi.hpp"
#include "support/descriptor.hpp"
#include "support/subprocess.hpp"

namespace gpugate::measure {

// The machine that both sides run on.
struct Host {
  std::optional<Card> card;
  std::string why_no_card;
  bool gpu_required = false;
  bool gpu_promised = false;  // the user says that the programs run on the card
  std::string machine;        // the operator's name for it; may be empty
  std::string cpu;
  Environment env;  // for every test and benchmark: the card to use and the machine's name
};

// `device` is empty, a number or a UUID. Throws `InputError` where cards exist but not that one.
Host find_host(const std::string& device, const std::string& machine, bool require_gpu);

// Takes a lock that all gates on this machine share. `subject` is what it guards, for the log.
std::optional<FileLock> wait_for_lock(const std::string& name, const std::string& subject);

// Waits until no other gate on this machine uses the card, and keeps the others waiting while it
// lives. A gate that this one starts, as a test of the project may, shares the turn.
class CardLock {
 public:
  explicit CardLock(const std::optional<Card>& card);
  ~CardLock();
  CardLock(const CardLock&) = delete;
  CardLock& operator=(const CardLock&) = delete;
  CardLock(CardLock&&) = delete;
  CardLock& operator=(CardLock&&) = delete;

 private:
  std::optional<FileLock> lock_;
  std::string held_before_;
};

}  // namespace gpugate::measure
