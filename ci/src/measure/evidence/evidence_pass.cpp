#include <algorithm>
#include <cstddef>
#include <future>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "formats/evidence/evidence.hpp"
#include "measure/evidence/evidence.hpp"
#include "measure/measure.hpp"
#include "measure/run/result_folder.hpp"
#include "measure/suite/suite_names.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"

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

bool has_gpu_rows(const Suite& suite) {
  return std::ranges::any_of(suite.programs, &SuiteProgram::uses_card) && chosen_count(suite) > 0;
}

// A library's listings would swell the results. Those of code that the other side lacks are kept
// while there is room, starting with the kernels of `first_rows`.
void thin_listings(Evidence& evidence, const Evidence& other,
                   const std::vector<std::string>& first_rows) {
  std::set<std::string> shared_hashes;
  for (const auto& [name, kernel] : other.code) {
    shared_hashes.insert(kernel.hash);
  }
  std::size_t room = 2 * mebibyte;
  std::set<const CompiledKernel*> seen;
  const auto keep_if_room = [&](CompiledKernel& kernel) {
    if (seen.insert(&kernel).second) {
      if (shared_hashes.contains(kernel.hash) || kernel.listing.size() > room) {
        kernel.listing.clear();
      }
      room -= kernel.listing.size();
    }
  };
  for (const std::string& row : first_rows) {
    const auto trace = evidence.traces.find(row);
    if (trace == evidence.traces.end()) {
      continue;
    }
    for (const KernelLaunches& launches : trace->second.kernels) {
      if (const auto code = evidence.code.find(launches.name); code != evidence.code.end()) {
        keep_if_room(code->second);
      }
    }
  }
  for (auto& [name, kernel] : evidence.code) {
    keep_if_room(kernel);
  }
}

// Runs each harness program that has used the card once more, under its tracer, and reads the
// compiled kernels of every program that has. Whatever fails becomes a gap.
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

}  // namespace

void add_evidence(Experiment& experiment, const Plan& plan, const Reference& reference,
                  const Suite& base, const Suite& head) {
  constexpr Seconds briefest_repetition{0.002};  // of plain rows, whose times nobody reads
  const TemporaryFolder scratch;
  const LaunchSettings settings{
      .scratch = scratch.path(), .timeout = plan.sampling.timeout, .min_time = briefest_repetition};
  Evidence& before = experiment.base.evidence;
  Evidence& now = experiment.head.evidence;
  // The plugin lets one of them run its rows at a time.
  const bool together = plan.sampling.turns && runs_only_pytest(plan.head.programs) &&
                        std::ranges::all_of(head.programs, &SuiteProgram::takes_turns) &&
                        head.programs.size() == base.programs.size();
  auto of_base = std::async(together ? std::launch::async : std::launch::deferred, [&] {
    if (has_gpu_rows(base)) {
      const TemporaryFolder own_scratch;
      LaunchSettings own = settings;
      own.scratch = own_scratch.path();
      before = gather_evidence(base, own, plan.read_code);
    }
  });
  if (has_gpu_rows(head)) {
    announce("recording what each benchmark does");
    now = gather_evidence(head, settings, plan.read_code);
  }
  of_base.get();
  const auto slower = plan.slower_rows && has_gpu_rows(base) && has_gpu_rows(head)
                          ? plan.slower_rows(experiment)
                          : std::vector<SlowerRow>{};
  add_hardware_counts(slower, {base, before}, {head, now}, settings);

  const auto keep = [&](Evidence& evidence, const Evidence& other, std::string SlowerRow::*name,
                        const std::filesystem::path& folder) {
    std::vector<std::string> names(slower.size());
    std::ranges::transform(slower, names.begin(), name);
    thin_listings(evidence, other, names);
    keep_evidence(folder, evidence);
  };
  if (has_gpu_rows(base)) {
    keep(before, now, &SlowerRow::base_name, reference.base_folder);
  }
  if (has_gpu_rows(head)) {
    keep(now, before, &SlowerRow::name, reference.head_folder);
  }
}

}  // namespace gpugate::measure
