#pragma once

#include <cmath>
#include <fstream>
#include <istream>
#include <map>
#include <set>
#include <string>

#include "protocol/hash.hpp"

// The harness and the gate each describe the machine, and must spell it alike.
namespace gpugate::protocol {

// What the driver says of a card or a MIG instance. Zero and empty are unknown.
struct CardFacts {
  std::string name;
  std::string uuid;
  std::string mig_profile;  // empty for a whole card
  std::string driver;
  double memory_mebibytes = 0;
  bool ecc = false;
  double power_limit_watts = 0;
  double pcie_generation = 0;
  double pcie_lanes = 0;
};

// As keys of a result's context. Results are shared, so they hold only a hash of the UUID.
inline std::map<std::string, std::string> context_of(const CardFacts& card) {
  const auto whole = [](double number) { return std::to_string(std::lround(number)); };
  return {{"gpu", card.name},
          {"card_id", stable_hash_text(card.uuid)},
          {"mig", card.mig_profile.empty() ? "off" : card.mig_profile},
          {"driver", card.driver},
          {"gpu_memory", card.memory_mebibytes > 0 ? whole(card.memory_mebibytes) + " MiB" : ""},
          {"ecc", card.ecc ? "on" : "off"},
          {"power_limit", card.power_limit_watts > 0 ? whole(card.power_limit_watts) + " W" : ""},
          {"pcie_link", card.pcie_generation > 0 && card.pcie_lanes > 0
                            ? "gen " + whole(card.pcie_generation) + " x" + whole(card.pcie_lanes)
                            : ""}};
}

// From the text of /proc/cpuinfo; empty where that does not tell. On arm64 it has no model name, so
// each kind of core is named by its implementer and part: "Arm 0x41:0xd85 + 0x41:0xd87".
inline std::string cpu_name(std::istream& cpuinfo) {
  std::set<std::string> cores;
  std::string implementer;
  for (std::string line; std::getline(cpuinfo, line);) {
    std::string value = line.substr(line.find(':') + 1);
    value.erase(value.find_last_not_of(' ') + 1).erase(0, value.find_first_not_of(' '));
    if (line.starts_with("model name")) {
      return value;
    }
    if (line.starts_with("CPU implementer")) {
      implementer = value;
    } else if (line.starts_with("CPU part")) {
      cores.insert(implementer + ':' + value);
    }
  }
  std::string name;
  for (const std::string& core : cores) {
    name.append(name.empty() ? "Arm " : " + ").append(core);
  }
  return name;
}

inline std::string cpu_name() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  return cpu_name(cpuinfo);
}

}  // namespace gpugate::protocol
