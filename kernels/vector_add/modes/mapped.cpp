#include "gpugate/cuda/device.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

class MappedJob final : public Job {
 public:
  MappedJob(const Operation& operation, std::size_t size)
      : operation_(operation), size_(size), host_(operation.bytes_of(size)) {}

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void queue(Phase phase, cudaStream_t stream) override {
    using gpugate::cuda::device_address;
    if (phase == Phase::kernel) {
      operation_.launch(device_address(host_.a.data()), device_address(host_.b.data()),
                        device_address(host_.out.data()), size_, stream);
    }
  }

 private:
  Operation operation_;
  std::size_t size_;
  Buffers<Recycled<gpugate::cuda::PinnedMemory>> host_;
};

}  // namespace

std::unique_ptr<Job> make_mapped(const Operation& operation, std::size_t size) {
  if (gpugate::cuda::attribute(cudaDevAttrCanMapHostMemory) == 0) {
    throw gpugate::cuda::Unavailable(cudaErrorNotSupported, "this card cannot map host memory");
  }
  return std::make_unique<MappedJob>(operation, size);
}

}  // namespace vector_add
