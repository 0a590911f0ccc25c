#pragma once

#include <string>
#include <vector>

#include "judge/statistics/observation.hpp"
#include "model/policy.hpp"

namespace gpugate::judge {

// One benchmark on one side, over all processes.
struct SideRow {
  std::string name;
  // From the quiet processes. Where those are too few, from all, and `disturbance` says why.
  std::vector<Observation> observations;
  std::string disturbance;
  const Row* error = nullptr;
  const Row* skipped = nullptr;  // or switched off

  [[nodiscard]] bool measured() const { return !observations.empty(); }
  [[nodiscard]] bool absent() const {
    return !measured() && error == nullptr && skipped == nullptr;
  }
};

struct RowPair {
  std::string name;  // as the head calls it
  SideRow base;
  SideRow head;
};

// The rows of `side` in the order first seen.
std::vector<SideRow> rows_of(const Side& side);

// Pairs rows by name and by the policy's renames: the head's rows first, then the base's others.
std::vector<RowPair> pair_rows(std::vector<SideRow> base, std::vector<SideRow> head,
                               const Policy& policy);

}  // namespace gpugate::judge
