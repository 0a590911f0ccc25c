#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "gpugate/cuda/buffer.hpp"
#include "gpugate/cuda/device.hpp"

namespace gpugate::harness {

// Unused device memory, which drives a benchmark's next buffers to other pages. The driver fills
// the first hole that fits, so only allocations of the same sizes surely take the pages that the
// last buffers have left.
class Spacers {
 public:
  // Throws `cuda::OutOfMemory`. Past a small share of the free memory, the oldest go. They go one
  // by one, since the driver clears freed memory while the next samples run.
  void add(const std::vector<std::size_t>& sizes) {
    for (const std::size_t size : sizes) {
      held_bytes_ += buffers_.emplace_back(size).bytes();
    }
    for (; held_bytes_ > most_bytes_; buffers_.pop_front()) {
      held_bytes_ -= buffers_.front().bytes();
    }
  }

  // The sizes of those `allocations`, by address, that are no spacers.
  [[nodiscard]] std::vector<std::size_t> others_among(
      std::map<std::uint64_t, std::int64_t> allocations) const {
    for (const auto& buffer : buffers_) {
      allocations.erase(reinterpret_cast<std::uintptr_t>(buffer.data()));
    }
    std::vector<std::size_t> sizes;
    sizes.reserve(allocations.size());
    for (const auto& [address, bytes] : allocations) {
      sizes.push_back(static_cast<std::size_t>(bytes));
    }
    return sizes;
  }

 private:
  std::size_t most_bytes_ = cuda::free_bytes() / 32;
  std::size_t held_bytes_ = 0;
  std::deque<cuda::DeviceBuffer<std::byte>> buffers_;
};

}  // namespace gpugate::harness
