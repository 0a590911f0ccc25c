#pragma once

#include <cstddef>
#include <optional>

namespace vector_add {

// What is left unset, the kernel chooses.
struct Shape {
  std::optional<unsigned> threads;
  std::optional<std::size_t> blocks;
};

struct Grid {
  unsigned blocks;
  unsigned threads;
};

inline constexpr std::size_t most_blocks = 0x7fffffff;

// Fills in a shape for `items` pieces of work, with one thread for each up to `block_limit`
// blocks. Throws InvalidLaunch for a shape that no card takes.
Grid grid_for(const Shape& shape, std::size_t items, unsigned default_threads,
              std::size_t block_limit = most_blocks);

}  // namespace vector_add
