#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>
#include <vector>
#include <emmintrin.h>

#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/stream.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

void cp(bool nt, std::byte* to, const std::byte* from, std::size_t n) {
  if (!nt) { std::memcpy(to, from, n); return; }
  std::size_t i = 0;
  for (; i + 16 <= n; i += 16) _mm_stream_si128((__m128i*)(to + i), _mm_loadu_si128((const __m128i*)(from + i)));
  std::memcpy(to + i, from + i, n - i); _mm_sfence();
}

class StagedJob final : public Job {
 public:
  StagedJob(const Operation& operation, std::size_t size)
      : operation_(operation),
        card_(gpugate::cuda::current_device()),
        host_(operation.bytes_of(size)),
        chunk_bytes_(knob("S_KIB", 2048) << 10),
        chunks_((host_.a.bytes() + chunk_bytes_ - 1) / chunk_bytes_),
        threads_(std::min<std::size_t>(chunks_, knob("S_THREADS", 16))),
        depth_(knob("S_DEPTH", 2)),
        streams_(threads_ * depth_),
        pinned_(streams_.size() * 2 * chunk_bytes_),
        device_(pinned_.size()) {}

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void run(cudaStream_t /*stream*/) override {
    std::atomic<std::size_t> next_chunk = 0;
    std::vector<std::future<void>> workers;
    for (std::size_t thread = 0; thread < threads_; ++thread) {
      workers.push_back(std::async(std::launch::async, [&, thread] { work(thread, next_chunk); }));
    }
    for (auto& worker : workers) {
      worker.get();
    }
  }

 private:
  void work(std::size_t thread, std::atomic<std::size_t>& next_chunk) const {
    gpugate::cuda::check(cudaSetDevice(card_));
    const auto nt = knob("S_NT", 0);
    std::vector<std::size_t> held(depth_, chunks_);
    for (std::size_t turn = 0, idle = 0; idle < depth_; ++turn) {
      const std::size_t slot = thread * depth_ + turn % depth_;
      std::byte* pinned = pinned_.data() + slot * 2 * chunk_bytes_;
      std::byte* device = device_.data() + slot * 2 * chunk_bytes_;
      std::size_t& chunk = held[turn % depth_];
      if (chunk < chunks_) {
        streams_[slot].synchronize();
        cp(nt & 1, host_.out.data() + chunk * chunk_bytes_, pinned, std::min(chunk_bytes_, host_.a.bytes() - chunk * chunk_bytes_));
      }
      chunk = next_chunk++;
      if (chunk >= chunks_) { ++idle; continue; }
      const std::size_t at = chunk * chunk_bytes_, bytes = std::min(chunk_bytes_, host_.a.bytes() - at);
      cp(nt & 2, pinned, host_.a.data() + at, bytes);
      cp(nt & 2, pinned + bytes, host_.b.data() + at, bytes);
      gpugate::cuda::copy_async(device, pinned, 2 * bytes, streams_[slot].get());
      operation_.launch(device, device + bytes, device, bytes / operation_.element_bytes, streams_[slot].get());
      gpugate::cuda::copy_async(pinned, device, bytes, streams_[slot].get());
    }
  }

  Operation operation_;
  int card_;
  Buffers<gpugate::cuda::PageableMemory> host_;
  std::size_t chunk_bytes_, chunks_, threads_, depth_;
  std::vector<gpugate::cuda::Stream> streams_;
  gpugate::cuda::PinnedBuffer<std::byte> pinned_;
  gpugate::cuda::DeviceBuffer<std::byte> device_;
};

}  // namespace

std::unique_ptr<Job> make_staged(const Operation& operation, std::size_t size) {
  return std::make_unique<StagedJob>(operation, size);
}

}  // namespace vector_add
