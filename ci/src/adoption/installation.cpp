#include "adoption/installation.hpp"

#include "storage/files.hpp"

namespace gpugate {

std::filesystem::path installation_prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

std::string read_template(const std::string& name) {
  return read_text(installation_prefix() / "share/gpugate/templates" / name);
}

}  // namespace gpugate
