#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace gpugate::cuda {

enum class Place : std::uint8_t { host, device };

// Windows and WSL cannot prefetch or advise. There the two calls below throw Unavailable.
bool can_prefetch();
void prefetch(std::span<std::byte> managed, Place place, cudaStream_t stream);
void advise(std::span<std::byte> managed, cudaMemoryAdvise advice, Place place);

}  // namespace gpugate::cuda
