#include <algorithm>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/stream.hpp"
#include "vector_add/modes/memory_modes.hpp"

namespace vector_add {
namespace {

// The driver stages a pageable copy on one thread, and that thread's memcpy is what limits it.
// Here many threads do so at once, each taking a chunk through its own pinned buffer and stream.
class StagedJob final : public Job {
 public:
  StagedJob(const Operation& operation, std::size_t size)
      : operation_(operation),
        card_(gpugate::cuda::current_device()),
        host_(operation.bytes_of(size)),
        streams_(threads_for(host_.a.bytes())),
        pinned_(streams_.size() * 2 * std::min(chunk_bytes, host_.a.bytes())),
        device_(pinned_.size()) {}

  [[nodiscard]] HostArrays arrays() const override { return host_.on_host(); }

  void run(cudaStream_t /*stream*/) override {
    std::atomic<std::size_t> next_byte = 0;
    std::vector<std::future<void>> threads;
    threads.reserve(streams_.size());
    for (std::size_t thread = 0; thread < streams_.size(); ++thread) {
      threads.push_back(std::async(std::launch::async, [&, thread] {
        gpugate::cuda::check(cudaSetDevice(card_));
        for (std::size_t at = 0; (at = next_byte.fetch_add(chunk_bytes)) < host_.a.bytes();) {
          add_chunk(thread, at);
        }
      }));
    }
    for (auto& thread : threads) {
      thread.get();
    }
  }

 private:
  // Small enough to stay in the CPU's caches between the memcpy and the transfer. A second buffer
  // for each thread, or stores that bypass the cache, are slower for that reason.
  static constexpr std::size_t chunk_bytes = std::size_t{2} << 20;

  static std::size_t threads_for(std::size_t array_bytes) {
    const std::size_t chunks = (array_bytes + chunk_bytes - 1) / chunk_bytes;
    return std::min<std::size_t>(chunks, std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
  }

  // Both inputs travel in one copy, and the sum takes the place of the first.
  void add_chunk(std::size_t thread, std::size_t at) const {
    const std::size_t bytes = std::min(chunk_bytes, host_.a.bytes() - at);
    const gpugate::cuda::Stream& stream = streams_[thread];
    std::byte* pinned = pinned_.data() + thread * 2 * chunk_bytes;
    std::byte* device = device_.data() + thread * 2 * chunk_bytes;
    std::memcpy(pinned, host_.a.data() + at, bytes);
    std::memcpy(pinned + bytes, host_.b.data() + at, bytes);
    gpugate::cuda::copy_async(device, pinned, 2 * bytes, stream.get());
    operation_.launch(device, device + bytes, device, bytes / operation_.element_bytes,
                      stream.get());
    gpugate::cuda::copy_async(pinned, device, bytes, stream.get());
    stream.synchronize();
    std::memcpy(host_.out.data() + at, pinned, bytes);
  }

  Operation operation_;
  int card_;
  Buffers<Recycled<gpugate::cuda::PageableMemory>> host_;
  std::vector<gpugate::cuda::Stream> streams_;
  gpugate::cuda::PinnedBuffer<std::byte> pinned_;
  gpugate::cuda::DeviceBuffer<std::byte> device_;
};

}  // namespace

std::unique_ptr<Job> make_staged(const Operation& operation, std::size_t size) {
  return std::make_unique<StagedJob>(operation, size);
}

}  // namespace vector_add
