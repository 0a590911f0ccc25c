#include "gpugate/cuda/managed.hpp"

#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/error.hpp"
#include "gpugate/cuda/memory.hpp"

namespace gpugate::cuda {
namespace {

// Managed memory takes none of the card's until it is touched, so asking the card what is free
// would grant the same bytes again and again.
struct Ledger {
  std::mutex mutex;
  std::map<void*, std::size_t> bytes_by_address;
};

Ledger& ledger() {
  // Never destroyed: a static Buffer may be released after it.
  static auto* const instance = new Ledger;
  return *instance;
}

bool managed_is_switched_off() {
  const char* setting = std::getenv("GPUGATE_NO_MANAGED");
  return setting != nullptr && *setting != '\0' && std::string_view(setting) != "0";
}

void require_prefetch() {
  if (!can_prefetch()) {
    throw Unavailable(cudaErrorNotSupported,
                      "this platform cannot prefetch or advise managed memory");
  }
}

#if CUDART_VERSION >= 13000
cudaMemLocation location_of(Place place) {
  return place == Place::host ? cudaMemLocation{cudaMemLocationTypeHost, 0}
                              : cudaMemLocation{cudaMemLocationTypeDevice, current_device()};
}
#else
int location_of(Place place) { return place == Place::host ? cudaCpuDeviceId : current_device(); }
#endif

}  // namespace

void* ManagedMemory::allocate(std::size_t bytes) {
  if (managed_is_switched_off()) {
    throw SwitchedOff("GPUGATE_NO_MANAGED forbids managed memory");
  }
  if (attribute(cudaDevAttrManagedMemory) == 0) {
    throw Unavailable(cudaErrorNotSupported, "this card has no managed memory");
  }
  if (bytes == 0) {
    return nullptr;
  }
  const std::lock_guard lock(ledger().mutex);
  std::size_t room = free_bytes();
  for (const auto& [address, held] : ledger().bytes_by_address) {
    room = held < room ? room - held : 0;
  }
  if (bytes > room) {
    throw OutOfMemory("needs " + std::to_string(bytes >> 20) +
                      " MiB of managed memory, and the card has room for " +
                      std::to_string(room >> 20) + " MiB");
  }
  void* memory = nullptr;
  check(cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal));
  ledger().bytes_by_address.emplace(memory, bytes);
  return memory;
}

void ManagedMemory::release(void* memory) noexcept {
  const std::lock_guard lock(ledger().mutex);
  ledger().bytes_by_address.erase(memory);
  check_release(cudaFree(memory));
}

bool can_prefetch() { return attribute(cudaDevAttrConcurrentManagedAccess) != 0; }

void prefetch(std::span<std::byte> managed, Place place, cudaStream_t stream) {
  require_prefetch();
  if (managed.empty()) {
    return;
  }
#if CUDART_VERSION >= 13000
  check(cudaMemPrefetchAsync(managed.data(), managed.size(), location_of(place), 0, stream));
#else
  check(cudaMemPrefetchAsync(managed.data(), managed.size(), location_of(place), stream));
#endif
}

void advise(std::span<std::byte> managed, cudaMemoryAdvise advice, Place place) {
  require_prefetch();
  if (!managed.empty()) {
    check(cudaMemAdvise(managed.data(), managed.size(), advice, location_of(place)));
  }
}

}  // namespace gpugate::cuda
