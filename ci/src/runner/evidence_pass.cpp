#include "runner/evidence_pass.hpp"

#include <utility>

#include "evidence/compiled_code.hpp"
#include "evidence/evidence_file.hpp"
#include "model/error.hpp"
#include "runner/selection.hpp"

namespace gpugate {
namespace {

Evidence trace_benchmarks(const Suite& suite, const SuiteProgram& program,
                          const std::vector<std::string>& benchmarks,
                          const LaunchSettings& settings) {
  const auto file = settings.scratch / "traces.json";
  std::filesystem::remove(file);
  Command command = benchmark_command(suite, program, benchmarks, settings);
  command.env["GPUGATE_EVIDENCE"] = file;
  const auto result = run_command(command);
  Evidence evidence;
  if (!std::filesystem::exists(file)) {
    evidence.gaps.push_back("no traces were written: " + ending_sentence(program.program, result));
    return evidence;
  }
  try {
    evidence = read_evidence_file(file);
  } catch (const InputError& error) {
    evidence.gaps.emplace_back(error.what());
  }
  for (auto& [name, trace] : std::exchange(evidence.traces, {})) {
    evidence.traces.emplace(suite_name(program, name), std::move(trace));
  }
  return evidence;
}

}  // namespace

Evidence gather_evidence(const Suite& suite, const LaunchSettings& settings) {
  Evidence all;
  for (const auto& program : suite.programs) {
    const auto benchmarks = benchmarks_to_run(program);
    if (!program.uses_card || benchmarks.empty()) {
      continue;
    }
    Evidence evidence;
    if (program.is_harness) {
      for (const auto& group : filter_groups(benchmarks)) {
        merge_evidence(evidence, trace_benchmarks(suite, program, group, settings));
      }
    }
    add_compiled_code(evidence, file_of(program.program));
    merge_evidence(all, evidence);
  }
  return all;
}

}  // namespace gpugate
