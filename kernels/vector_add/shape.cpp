#include "vector_add/shape.hpp"

#include <algorithm>
#include <string>

#include "gpugate/cuda/error.hpp"
#include "vector_add/indexing.hpp"

namespace vector_add {
namespace {

void require_within(std::size_t count, std::size_t most, const std::string& what) {
  if (count == 0 || count > most) {
    throw gpugate::cuda::InvalidLaunch(
        cudaErrorInvalidConfiguration,
        std::to_string(count) + ' ' + what + ": a launch takes 1 to " + std::to_string(most));
  }
}

}  // namespace

Grid grid_for(const Shape& shape, std::size_t items, unsigned default_threads,
              std::size_t block_limit) {
  const unsigned threads = shape.threads.value_or(default_threads);
  require_within(threads, 1024, "threads in a block");
  const std::size_t blocks = shape.blocks.value_or(
      std::clamp<std::size_t>(blocks_to_cover(items, threads), 1, block_limit));
  require_within(blocks, most_blocks, "blocks");
  return {static_cast<unsigned>(blocks), threads};
}

}  // namespace vector_add
