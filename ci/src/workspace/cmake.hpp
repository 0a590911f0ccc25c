#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "model/fingerprint.hpp"

namespace gpugate::workspace {

// Has CMake answer through its file API, whenever it configures `build` from now on.
void ask_cmake(const std::filesystem::path& build);

// CMake's latest answer. Its functions throw `InputError` and the JSON library's errors.
class CMakeReply {
 public:
  explicit CMakeReply(const std::filesystem::path& build);

  // "codemodel-v2", "cmakeFiles-v1" or "toolchains-v1".
  [[nodiscard]] nlohmann::json object(const char* kind) const;
  // Release, where the generator has several.
  [[nodiscard]] nlohmann::json configuration() const;
  [[nodiscard]] std::vector<nlohmann::json> targets() const;
  [[nodiscard]] bool is_multi_config() const;

 private:
  std::filesystem::path folder_;
  nlohmann::json index_;
};

// The compiler and build type of the CMake build folder that holds `program`, if one does. A plain
// Google Benchmark program tells neither. A folder that was never asked is configured once more.
Fingerprint build_facts_of(const std::filesystem::path& program);

}  // namespace gpugate::workspace
