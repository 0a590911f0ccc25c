#include <type_traits>

#include "gpugate/cuda/stream.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

// Copies the inputs to the card, adds there, and copies the output back.
template <typename HostMemory>
class CopiedJob final : public Job {
 public:
  CopiedJob(const Operation& operation, std::size_t size)
      : operation_(operation),
        size_(size),
        device_(operation.bytes_of(size)),
        host_(operation.bytes_of(size)) {}

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void queue(Phase phase, cudaStream_t stream) override {
    switch (phase) {
      case Phase::copy_in:
        copy(device_.a.data(), host_.a.data(), stream);
        copy(device_.b.data(), host_.b.data(), stream);
        break;
      case Phase::kernel:
        operation_.launch(device_.a.data(), device_.b.data(), device_.out.data(), size_, stream);
        break;
      case Phase::copy_out:
        copy(host_.out.data(), device_.out.data(), stream);
        break;
    }
  }

  [[nodiscard]] bool blocks(Phase phase) const override {
    return is_pageable && phase != Phase::kernel;
  }

 private:
  static constexpr bool is_pageable = std::is_same_v<HostMemory, gpugate::cuda::PageableMemory>;

  void copy(void* to, const void* from, cudaStream_t stream) const {
    if constexpr (is_pageable) {
      // As the textbook program does. The default stream orders it with a cuda::Stream.
      gpugate::cuda::check(cudaMemcpy(to, from, host_.a.bytes(), cudaMemcpyDefault));
    } else {
      gpugate::cuda::copy_async(to, from, host_.a.bytes(), stream);
    }
  }

  Operation operation_;
  std::size_t size_;
  Buffers<gpugate::cuda::DeviceMemory> device_;
  Buffers<Recycled<HostMemory>> host_;
};

}  // namespace

std::unique_ptr<Job> make_pageable(const Operation& operation, std::size_t size) {
  return std::make_unique<CopiedJob<gpugate::cuda::PageableMemory>>(operation, size);
}

std::unique_ptr<Job> make_pinned(const Operation& operation, std::size_t size) {
  return std::make_unique<CopiedJob<gpugate::cuda::PinnedMemory>>(operation, size);
}

}  // namespace vector_add
