#pragma once

#include <chrono>
#include <memory>

#include "gpugate/cuda/error.hpp"

namespace gpugate::cuda {

class Event {
 public:
  Event() : Event(cudaEventDefault) {}

  explicit Event(unsigned flags) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, flags));
    event_.reset(event);
  }

  [[nodiscard]] cudaEvent_t get() const noexcept { return event_.get(); }
  void record(cudaStream_t stream) const { check(cudaEventRecord(get(), stream)); }

  // What is queued on `stream` from now on waits for the latest `record`, if there was one.
  void hold_back(cudaStream_t stream) const { check(cudaStreamWaitEvent(stream, get(), 0)); }

  // Both events must have happened.
  [[nodiscard]] std::chrono::duration<double> since(const Event& start) const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), get()));
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

 private:
  struct Destroy {
    void operator()(cudaEvent_t event) const noexcept { check_release(cudaEventDestroy(event)); }
  };

  std::unique_ptr<CUevent_st, Destroy> event_;
};

}  // namespace gpugate::cuda
