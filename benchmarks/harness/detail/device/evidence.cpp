#include "detail/device/evidence.hpp"

#include "detail/host/context.hpp"
#include "tracing/recorder.hpp"

namespace gpugate::harness {
namespace {

std::string evidence_file() { return environment("GPUGATE_EVIDENCE"); }

tracing::Recorder& recorder() {
  static tracing::Recorder instance;
  return instance;
}

}  // namespace

bool evidence_is_wanted() { return !evidence_file().empty(); }

void record_evidence(const std::string& name, const std::function<void()>& work) {
  recorder().trace(work);
  recorder().keep_as(name);
}

void write_evidence() {
  if (evidence_is_wanted()) {
    recorder().write(evidence_file());
  }
}

}  // namespace gpugate::harness
