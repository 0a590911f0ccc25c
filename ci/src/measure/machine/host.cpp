#include "measure/machine/host.hpp"

#include <fmt/format.h>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "protocol/machine.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace gpugate::measure {
namespace {

constexpr const char* held_cards_variable = "GPUGATE_HELD_CARDS";

}  // namespace

Host find_host(const std::string& device, const std::string& machine, bool require_gpu) {
  Host host{.gpu_required = require_gpu,
            .gpu_promised = require_gpu || !device.empty(),
            .machine = machine,
            .cpu = protocol::cpu_name()};
  if (!machine.empty()) {
    host.env["GPUGATE_MACHINE"] = machine;
  }
  const auto visible = environment_value("CUDA_VISIBLE_DEVICES");
  const CardProbe probe = probe_cards();
  host.card = choose_card(probe.cards, visible, device);
  if (!host.card) {
    const auto hidden = visible ? fmt::format(" (CUDA_VISIBLE_DEVICES is \"{}\")", *visible) : "";
    if (!device.empty() && !probe.cards.empty()) {
      throw InputError(fmt::format(
          "--device {}: there is no such card{}; \"nvidia-smi -L\" lists them", device, hidden));
    }
    host.why_no_card = probe.cards.empty() ? probe.problem : "no card is visible" + hidden;
  }
  if (!device.empty()) {
    host.env["CUDA_VISIBLE_DEVICES"] = host.card ? host.card->uuid : device;
  }
  if (probe.cards.size() > 1) {
    // CUDA counts from the fastest card, and could take another than the one that we lock.
    host.env["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID";
  }
  return host;
}

CardLock::CardLock(const std::optional<Card>& card)
    : held_before_(environment_value(held_cards_variable).value_or("")) {
  if (!card) {
    return;
  }
  const std::string id = stable_hash_text(card->uuid);
  if (held_before_.find(id) != std::string::npos) {
    return;
  }
  // Not TMPDIR, which differs between users and jobs.
  const std::filesystem::path folder = environment_value("GPUGATE_LOCK_DIR").value_or("/tmp");
  try {
    lock_.emplace(folder / fmt::format("gpugate-card-{}.lock", id));
  } catch (const InputError& error) {
    announce(fmt::format("{}; other gates will not wait for this one", error.what()));
    return;
  }
  if (!lock_->try_lock()) {
    announce(fmt::format("waiting for another gate to finish with GPU {}", card->index));
    while (!lock_->try_lock()) {
      throw_if_interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
  setenv(held_cards_variable, (held_before_ + id + ',').c_str(), 1);
}

CardLock::~CardLock() {
  if (lock_) {
    setenv(held_cards_variable, held_before_.c_str(), 1);
  }
}

}  // namespace gpugate::measure
