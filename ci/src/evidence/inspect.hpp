#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "model/evidence.hpp"

namespace gpugate {

struct KernelChange {
  std::string name;
  std::string base_name;  // where its parameters changed, else empty
  CompiledKernel base;
  CompiledKernel head;
  std::vector<std::string> warnings;  // more spills, narrower accesses
  std::vector<std::string> notes;     // every other difference
};

// How two builds' kernels differ.
struct Inspection {
  std::vector<KernelChange> changed;  // those with warnings first
  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::size_t same = 0;
  std::vector<std::string> gaps;

  [[nodiscard]] std::size_t kernels_with_warnings() const;
};

Inspection inspect(const Evidence& base, const Evidence& head);

// Each side is a program, library, object file, cubin, baseline, evidence file or folder of
// results. Throws `InputError` if a side has no kernels to read. An empty `architecture` takes a
// stored side's, or else the newest.
Inspection inspect_files(const std::filesystem::path& base, const std::filesystem::path& head,
                         std::string architecture);

std::string inspection_text(const Inspection& inspection);
std::string inspection_markdown(const Inspection& inspection);
std::string inspection_json(const Inspection& inspection);

}  // namespace gpugate
