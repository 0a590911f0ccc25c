#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gpugate::protocol {

inline constexpr std::uint64_t empty_hash = 0xcbf29ce484222325;

// FNV-1a, because std::hash may differ between builds and stored files hold these values. To hash
// in pieces, pass the hash of what came before.
constexpr std::uint64_t stable_hash(std::string_view text, std::uint64_t hash = empty_hash) {
  for (const unsigned char byte : text) {
    hash = (hash ^ byte) * 0x100000001b3;
  }
  return hash;
}

// As 16 hexadecimal digits.
inline std::string stable_hash_text(std::string_view text) {
  const std::uint64_t hash = stable_hash(text);
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) {
    digits += "0123456789abcdef"[(hash >> shift) & 0xF];
  }
  return digits;
}

}  // namespace gpugate::protocol
