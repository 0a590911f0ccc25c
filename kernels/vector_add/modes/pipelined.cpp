#include <algorithm>
#include <array>

#include "gpugate/cuda/event.hpp"
#include "gpugate/cuda/stream.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

using gpugate::cuda::copy_async;
using gpugate::cuda::Event;
using gpugate::cuda::Stream;

// The inputs need twice the output's time on the link, so the job is fastest when they never
// pause. Both share one stream, and a second adds and copies out. With a stream for each input, the
// output's copies overlap them far less on some hosts.
class PipelinedJob final : public Job {
 public:
  PipelinedJob(const Operation& operation, std::size_t size)
      : operation_(operation),
        host_(operation.bytes_of(size)),
        chunk_bytes_(chunk_bytes_for(host_.a.bytes())),
        device_(slots_.size() * chunk_bytes_) {}

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void run(cudaStream_t /*stream*/) override {
    for (std::size_t at = 0; at < host_.a.bytes(); at += chunk_bytes_) {
      queue_chunk(at);
    }
    out_stream_.synchronize();
  }

 private:
  // Guards one chunk's room on the card.
  struct Slot {
    Event filled{cudaEventDisableTiming};
    Event emptied{cudaEventDisableTiming};
  };

  // Each copy has a fixed cost, and the last chunk's output overlaps with nothing.
  static std::size_t chunk_bytes_for(std::size_t array_bytes) {
    return std::clamp<std::size_t>((array_bytes / 8) >> 20, 1, 16) << 20;
  }

  void queue_chunk(std::size_t at) const {
    const std::size_t bytes = std::min(chunk_bytes_, host_.a.bytes() - at);
    const std::size_t index = at / chunk_bytes_ % slots_.size();
    const Slot& slot = slots_.at(index);
    std::byte* a = device_.a.data() + index * chunk_bytes_;
    std::byte* b = device_.b.data() + index * chunk_bytes_;
    std::byte* out = device_.out.data() + index * chunk_bytes_;
    slot.emptied.hold_back(in_stream_.get());
    copy_async(a, host_.a.data() + at, bytes, in_stream_.get());
    copy_async(b, host_.b.data() + at, bytes, in_stream_.get());
    slot.filled.record(in_stream_.get());
    slot.filled.hold_back(out_stream_.get());
    operation_.launch(a, b, out, bytes / operation_.element_bytes, out_stream_.get());
    slot.emptied.record(out_stream_.get());
    copy_async(host_.out.data() + at, out, bytes, out_stream_.get());
  }

  Operation operation_;
  Buffers<Recycled<gpugate::cuda::PinnedMemory>> host_;
  std::size_t chunk_bytes_;
  std::array<Slot, 4> slots_;
  Buffers<gpugate::cuda::DeviceMemory> device_;
  Stream in_stream_;
  Stream out_stream_;
};

}  // namespace

std::unique_ptr<Job> make_pipelined(const Operation& operation, std::size_t size) {
  return std::make_unique<PipelinedJob>(operation, size);
}

}  // namespace vector_add
