#pragma once

#include <cstddef>
#include <map>

namespace vector_add {

// Pinning or first touching host memory takes ten times as long as filling it. A program that makes
// job after job, from one thread, sets this so that each gets the arrays of an earlier one.
inline bool recycles_host_arrays = false;

// A kind of host memory, of which small arrays are then kept until the program ends.
template <typename Memory>
class Recycled {
 public:
  static constexpr bool host_accessible = true;

  static void* allocate(std::size_t bytes) {
    constexpr std::size_t largest_bytes = 32 << 20;
    for (auto& [memory, block] : kept_) {
      if (block.is_free && block.bytes == bytes) {
        block.is_free = false;
        return memory;
      }
    }
    void* const memory = Memory::allocate(bytes);
    if (recycles_host_arrays && bytes > 0 && bytes <= largest_bytes) {
      kept_[memory] = {bytes};
    }
    return memory;
  }

  static void release(void* memory) noexcept {
    if (const auto kept = kept_.find(memory); kept != kept_.end()) {
      kept->second.is_free = true;
    } else {
      Memory::release(memory);
    }
  }

 private:
  struct Block {
    std::size_t bytes = 0;
    bool is_free = false;
  };

  static inline std::map<void*, Block> kept_;
};

}  // namespace vector_add
