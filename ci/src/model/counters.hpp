#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/named.hpp"

namespace gpugate::inline model {

// What the card counts while a kernel runs. An instruction or a request is a whole warp's.
enum class HardwareCounter : std::uint8_t {
  instructions,
  thread_instructions,
  dram_bytes,
  load_requests,  // of global memory
  load_sectors,   // of 32 bytes
  store_requests,
  store_sectors,
  shared_loads,
  shared_load_conflicts,
  shared_stores,
  shared_store_conflicts,
  tensor_instructions,
  tensor_cycles,
};

constexpr Names<HardwareCounter, 13> names_of(HardwareCounter /*any*/) {
  using enum HardwareCounter;
  return {{{instructions, "instructions"},
           {thread_instructions, "thread_instructions"},
           {dram_bytes, "dram_bytes"},
           {load_requests, "load_requests"},
           {load_sectors, "load_sectors"},
           {store_requests, "store_requests"},
           {store_sectors, "store_sectors"},
           {shared_loads, "shared_loads"},
           {shared_load_conflicts, "shared_load_conflicts"},
           {shared_stores, "shared_stores"},
           {shared_store_conflicts, "shared_store_conflicts"},
           {tensor_instructions, "tensor_instructions"},
           {tensor_cycles, "tensor_cycles"}}};
}

// The counters of one kernel, summed over those of its launches that were counted.
struct KernelCounters {
  std::int64_t launches = 0;
  std::map<HardwareCounter, double> sums;  // without those that the card did not give

  bool operator==(const KernelCounters&) const = default;
};

// A row that was measured slower, as each side calls it.
struct SlowerRow {
  std::string name;
  std::string base_name;

  bool operator==(const SlowerRow&) const = default;
};

}  // namespace gpugate::inline model
