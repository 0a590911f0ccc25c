#include "model/machine_class.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cstdint>

namespace gpugate {
namespace {

std::string slug_of(std::string_view text) {
  std::string slug;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0) {
      slug += static_cast<char>(std::tolower(letter));
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) {
    slug.pop_back();
  }
  return slug;
}

}  // namespace

std::string machine_class(const Fingerprint& fingerprint) {
  if (!has_gpu(fingerprint)) {
    return fingerprint.cpu.empty() ? "unknown" : slug_of("cpu " + fingerprint.cpu);
  }
  std::string words = fingerprint.gpu;
  if (!fingerprint.mig.empty() && fingerprint.mig != "off") {
    words += " mig " + fingerprint.mig;
  }
  std::string power = fingerprint.power_limit;
  std::erase(power, ' ');
  return slug_of(words + ' ' + power);
}

std::string host_id_of(std::string_view name) {
  // FNV-1a, because std::hash may differ between builds.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : name) {
    hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace gpugate
