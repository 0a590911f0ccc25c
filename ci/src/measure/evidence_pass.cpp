#include "measure/evidence_pass.hpp"

#include <utility>

#include "formats/evidence_file.hpp"
#include "measure/suite_names.hpp"
#include "support/error.hpp"

namespace gpugate::measure {
namespace {

Evidence trace(const SuiteProgram& program, Command command, const LaunchSettings& settings) {
  const auto file = settings.scratch / "traces.json";
  std::filesystem::remove(file);

  command.env["GPUGATE_EVIDENCE"] = file;
  const auto result = run_command(command);
  Evidence evidence;
  if (!std::filesystem::exists(file)) {
    evidence.gaps.push_back("no traces were written: " + ending_sentence(program.program, result));
    return evidence;
  }
  try {
    evidence = formats::read_evidence_file(file);
  } catch (const InputError& error) {
    evidence.gaps.emplace_back(error.what());
  }
  for (auto& [name, trace] : std::exchange(evidence.traces, {})) {
    evidence.traces.emplace(suite_name(program, name), std::move(trace));
  }
  return evidence;
}

}  // namespace

Evidence gather_evidence(const Suite& suite, const LaunchSettings& settings,
                         const CodeReader& read_code) {
  Evidence all;
  for (const auto& program : suite.programs) {
    auto benchmarks = benchmarks_to_run(program);
    if (!program.uses_card || benchmarks.empty()) {
      continue;
    }
    Evidence evidence;
    while (program.traces_rows && !benchmarks.empty()) {
      const Command command = next_invocation(suite, program, benchmarks, settings).command;
      formats::merge_evidence(evidence, trace(program, command, settings));
    }
    read_code(evidence, file_of(program.program));
    formats::merge_evidence(all, evidence);
  }
  return all;
}

}  // namespace gpugate::measure
