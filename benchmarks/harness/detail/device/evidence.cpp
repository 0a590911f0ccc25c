#include "detail/device/evidence.hpp"

#include "detail/host/context.hpp"
#include "tracing/marked_work.hpp"
#include "tracing/recorder.hpp"

namespace gpugate::harness {
namespace {

std::string evidence_file() { return environment("GPUGATE_EVIDENCE"); }

bool only_marks_work() { return environment("GPUGATE_MARK_WORK") == "1"; }

tracing::Recorder& recorder() {
  static tracing::Recorder instance;
  return instance;
}

}  // namespace

bool evidence_is_wanted() { return !evidence_file().empty() || only_marks_work(); }

void record_evidence(const std::string& name, const std::function<void()>& work) {
  if (only_marks_work()) {
    tracing::run_marked(work);
    return;
  }
  recorder().trace(work);
  recorder().keep_as(name);
}

void write_evidence() {
  if (evidence_is_wanted() && !only_marks_work()) {
    recorder().write(evidence_file());
  }
}

}  // namespace gpugate::harness
