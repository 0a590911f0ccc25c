#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/fingerprint.hpp"

namespace gpugate::measure {

struct Card {
  std::string index;        // as nvidia-smi numbers it
  std::string uuid;         // "GPU-..."; "MIG-..." for one instance of a split card
  Fingerprint fingerprint;  // the GPU's fields, spelled as the harness spells them
  std::string mig_device;   // an instance's number on its card; empty for a whole card
};

struct CardProbe {
  std::vector<Card> cards;
  std::string problem;  // why there is none: "nvidia-smi is not on PATH"
};

// Asks nvidia-smi, which can take a second to start: call it once. A card that is split by MIG
// gives one entry for each instance.
CardProbe probe_cards();

// The card that a CUDA program takes as its first, given CUDA_VISIBLE_DEVICES as `visible`. A
// `device` picks another, by UUID or by its place among the visible cards.
std::optional<Card> choose_card(const std::vector<Card>& cards,
                                const std::optional<std::string>& visible,
                                const std::string& device = {});

// How many processes compute on the card, or on the MIG instance, now; 0 where nvidia-smi cannot
// tell.
int processes_on(const Card& card);

// Reads the answer to the query that `probe_cards` makes.
std::vector<Card> parse_cards(const std::string& csv);

// Replaces each card that `nvidia-smi -L` lists with MIG instances by those instances.
std::vector<Card> split_into_instances(const std::vector<Card>& cards, const std::string& listing);

}  // namespace gpugate::measure
