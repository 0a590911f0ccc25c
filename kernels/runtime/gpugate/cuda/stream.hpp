#pragma once

#include <cstddef>
#include <memory>

#include "gpugate/cuda/error.hpp"

namespace gpugate::cuda {

// A stream that orders itself with the default stream, so that a plain cudaMemcpy, or a launch
// that names no stream, neither races with its work nor escapes its timers.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreate(&stream));
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const noexcept { return stream_.get(); }
  void synchronize() const { check(cudaStreamSynchronize(get())); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept {
      check_release(cudaStreamDestroy(stream));
    }
  };

  std::unique_ptr<CUstream_st, Destroy> stream_;
};

// Queues a copy between any two kinds of memory.
inline void copy_async(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

}  // namespace gpugate::cuda
