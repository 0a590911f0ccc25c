#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "gpugate/cuda/buffer.hpp"
#include "vector_add/modes/recycled.hpp"

namespace vector_add {

// A kernel and its element type, as much as a memory mode needs to know of them.
struct Operation {
  std::size_t element_bytes;
  // Queues the kernel. Several threads may call it at once.
  std::function<void(const void* a, const void* b, void* out, std::size_t size, cudaStream_t)>
      launch;

  // Throws OutOfMemory where that would not fit a size_t.
  [[nodiscard]] std::size_t bytes_of(std::size_t size) const;
};

enum class Phase : std::uint8_t { copy_in, kernel, copy_out };

struct HostArrays {
  std::span<std::byte> a;
  std::span<std::byte> b;
  std::span<std::byte> out;
};

// Three arrays of one size in one kind of memory.
template <typename Memory>
struct Buffers {
  explicit Buffers(std::size_t bytes) : a(bytes), b(bytes), out(bytes) {}
  [[nodiscard]] HostArrays on_host() const { return {a.span(), b.span(), out.span()}; }

  gpugate::cuda::Buffer<std::byte, Memory> a;
  gpugate::cuda::Buffer<std::byte, Memory> b;
  gpugate::cuda::Buffer<std::byte, Memory> out;
};

// One vector add from host arrays to a host array, in one memory mode. It owns the memory.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // The caller fills `a` and `b`, and reads `out` after `run`.
  [[nodiscard]] virtual HostArrays arrays() const = 0;

  // Puts the data where a job starts, on the host, and waits for that. Only managed pages move.
  virtual void rewind(cudaStream_t /*stream*/) {}

  // Queues one phase. A phase that the mode lacks does nothing.
  virtual void queue(Phase /*phase*/, cudaStream_t /*stream*/) {}

  // Whether `queue` can wait for the GPU, so that a held stream would deadlock it.
  [[nodiscard]] virtual bool blocks(Phase /*phase*/) const { return false; }

  [[nodiscard]] virtual std::size_t arrays_copied_in() const { return 2; }

  // The whole job. When it returns, the host may read the output.
  virtual void run(cudaStream_t stream);
};

}  // namespace vector_add
