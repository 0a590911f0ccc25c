#pragma once

#include <functional>
#include <string>

namespace gpugate::harness {

// With GPUGATE_EVIDENCE=FILE, each benchmark is traced once instead of timed. With
// GPUGATE_MARK_WORK=1, that one run is marked for a profiler, and no file is written.
bool evidence_is_wanted();
void record_evidence(const std::string& name, const std::function<void()>& work);
// Does nothing unless evidence is wanted.
void write_evidence();

}  // namespace gpugate::harness
