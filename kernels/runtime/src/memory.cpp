#include "gpugate/cuda/memory.hpp"

#include <cstdlib>
#include <fstream>
#include <string>

#include "gpugate/cuda/error.hpp"

namespace gpugate::cuda {
namespace {

// Linux grants more host memory than it has, and kills the process that then touches it.
void require_host_memory(std::size_t bytes) {
  constexpr std::size_t worth_asking_bytes = std::size_t{256} << 20;
  if (bytes < worth_asking_bytes) {
    return;
  }
  std::ifstream meminfo("/proc/meminfo");
  std::string word;
  while (meminfo >> word && word != "MemAvailable:") {
  }
  if (std::size_t available_kib = 0; meminfo >> available_kib && bytes >> 10 > available_kib) {
    throw OutOfMemory("needs " + std::to_string(bytes >> 20) + " MiB of host memory, and " +
                      std::to_string(available_kib >> 10) + " MiB are available");
  }
}

}  // namespace

void* DeviceMemory::allocate(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) {
    const cudaError_t code = cudaMalloc(&memory, bytes);
    if (code == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      throw OutOfMemory("the card has no room for " + std::to_string(bytes >> 20) + " MiB more");
    }
    check(code);
  }
  return memory;
}

void DeviceMemory::release(void* memory) noexcept { check_release(cudaFree(memory)); }

void* PageableMemory::allocate(std::size_t bytes) {
  if (bytes == 0) {
    return nullptr;
  }
  require_host_memory(bytes);
  void* memory = std::malloc(bytes);
  if (memory == nullptr) {
    throw OutOfMemory("malloc refused " + std::to_string(bytes) + " bytes");
  }
  return memory;
}

void PageableMemory::release(void* memory) noexcept { std::free(memory); }

void* PinnedMemory::allocate(std::size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) {
    require_host_memory(bytes);
    check(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
  }
  return memory;
}

void PinnedMemory::release(void* memory) noexcept { check_release(cudaFreeHost(memory)); }

void* device_address(void* pinned) {
  void* address = nullptr;
  if (pinned != nullptr) {
    check(cudaHostGetDevicePointer(&address, pinned, 0));
  }
  return address;
}

}  // namespace gpugate::cuda
