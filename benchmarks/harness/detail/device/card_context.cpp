#include "detail/device/card_context.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string_view>

#include "detail/device/nvml.hpp"
#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/error.hpp"

namespace gpugate::harness {
namespace {

// A slice is named "NVIDIA H100 80GB HBM3 MIG 3g.40gb".
constexpr std::string_view mig_mark = " MIG ";

const cudaDeviceProp& card_properties() {
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp read{};
    cuda::check(cudaGetDeviceProperties(&read, cuda::current_device()));
    return read;
  }();
  return properties;
}

// The runtime's UUID may be the whole card's. Only the driver's second version promises the
// slice's.
cudaUUID_t slice_uuid(cudaUUID_t uuid) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);  // the runtime has it loaded already
  if (void* ask = driver == nullptr ? nullptr : dlsym(driver, "cuDeviceGetUuid_v2")) {
    reinterpret_cast<int (*)(cudaUUID_t*, int)>(ask)(&uuid, cuda::current_device());
  }
  return uuid;
}

}  // namespace

std::string uuid_of(const cudaDeviceProp& properties) {
  const bool is_slice = std::string_view(properties.name).find(mig_mark) != std::string_view::npos;
  const cudaUUID_t uuid = is_slice ? slice_uuid(properties.uuid) : properties.uuid;
  std::ostringstream text;
  text << (is_slice ? "MIG-" : "GPU-");
  int index = 0;
  for (const unsigned char byte : uuid.bytes) {
    text << (index >= 4 && index <= 10 && index % 2 == 0 ? "-" : "") << std::hex
         << std::setfill('0') << std::setw(2) << static_cast<int>(byte);
    ++index;
  }
  return text.str();
}

std::string card_uuid() { return uuid_of(card_properties()); }

double card_peak_bytes_per_second() {
  static const double peak = cuda::peak_bytes_per_second();
  return peak;
}

void add_card_context(Context& context) {
  const cudaDeviceProp& properties = card_properties();
  const std::string name = properties.name;
  const std::size_t mig = name.find(mig_mark);
  protocol::CardFacts card = Nvml::card().facts();
  card.name = name.substr(0, mig);
  card.uuid = card_uuid();
  card.mig_profile = mig == std::string::npos ? "" : name.substr(mig + mig_mark.size());
  card.memory_mebibytes = static_cast<double>(properties.totalGlobalMem >> 20);
  card.ecc = properties.ECCEnabled != 0;
  for (const auto& [key, value] : protocol::context_of(card)) {
    context[key] = value;
  }
  context["cuda"] =
      std::to_string(CUDART_VERSION / 1000) + '.' + std::to_string(CUDART_VERSION % 1000 / 10);
  if (const auto peak = static_cast<std::uint64_t>(card_peak_bytes_per_second()); peak > 0) {
    context["peak_bytes_per_second"] = std::to_string(peak);
  }
}

}  // namespace gpugate::harness
