#include <algorithm>
#include <vector>

#include "gpugate/cuda/stream.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

// While one chunk's output goes to the host, the next chunks' inputs come the other way.
class PipelinedJob final : public Job {
 public:
  PipelinedJob(const Operation& operation, std::size_t size)
      : operation_(operation),
        host_(operation.bytes_of(size)),
        chunk_bytes_(chunk_bytes_for(host_.a.bytes())) {
    for (std::size_t lane = 0; lane < 2; ++lane) {
      lanes_.push_back({{}, Buffers<gpugate::cuda::DeviceMemory>(chunk_bytes_)});
    }
  }

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void run(cudaStream_t /*stream*/) override {
    using gpugate::cuda::copy_async;
    const std::size_t total_bytes = host_.a.bytes();
    for (std::size_t at = 0; at < total_bytes; at += chunk_bytes_) {
      const auto& [stream, device] = lanes_[at / chunk_bytes_ % lanes_.size()];
      const std::size_t bytes = std::min(chunk_bytes_, total_bytes - at);
      copy_async(device.a.data(), host_.a.data() + at, bytes, stream.get());
      copy_async(device.b.data(), host_.b.data() + at, bytes, stream.get());
      operation_.launch(device.a.data(), device.b.data(), device.out.data(),
                        bytes / operation_.element_bytes, stream.get());
      copy_async(host_.out.data() + at, device.out.data(), bytes, stream.get());
    }
    for (const Lane& lane : lanes_) {
      lane.stream.synchronize();
    }
  }

 private:
  struct Lane {
    gpugate::cuda::Stream stream;
    Buffers<gpugate::cuda::DeviceMemory> device;
  };

  // Each copy has a fixed cost, and the last chunk's output overlaps with nothing.
  static std::size_t chunk_bytes_for(std::size_t array_bytes) {
    return std::clamp<std::size_t>((array_bytes / 8) >> 20, 1, 16) << 20;
  }

  Operation operation_;
  Buffers<gpugate::cuda::PinnedMemory> host_;
  std::size_t chunk_bytes_;
  std::vector<Lane> lanes_;
};

}  // namespace

std::unique_ptr<Job> make_pipelined(const Operation& operation, std::size_t size) {
  return std::make_unique<PipelinedJob>(operation, size);
}

}  // namespace vector_add
