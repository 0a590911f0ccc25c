#include "runner/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "model/error.hpp"
#include "readers/readers.hpp"
#include "runner/result_text.hpp"
#include "runner/selection.hpp"
#include "storage/files.hpp"
#include "storage/json.hpp"
#include "system/progress.hpp"

namespace gpugate {
namespace {

// Each hang costs a whole time-out, and the first has settled the verdict.
constexpr int most_failures_of_a_program = 3;
constexpr int plain_repetitions = 3;  // the fewest whose median survives one interruption

struct Attempt {
  CommandResult result;
  std::string text;
  std::optional<Process> process;
  std::string unreadable;  // why there is no process
};

// The dynamic loader logs each library, through wrapper scripts too, and only while it loads.
void watch_libraries(Command& command, const std::filesystem::path& scratch) {
  command.env["LD_DEBUG"] = "files";
  command.env["LD_DEBUG_OUTPUT"] = scratch / "loader";
}

bool take_cuda_driver_sighting(const std::filesystem::path& scratch) {
  bool seen = false;
  for (const auto& file : list_folder(scratch)) {
    if (file.stem() == "loader") {
      seen = seen || read_file(file).find("libcuda.so") != std::string::npos;
      std::filesystem::remove(file);
    }
  }
  return seen;
}

Attempt attempt_run(const Suite& suite, SuiteProgram& program,
                    const std::vector<std::string>& benchmarks, const LaunchSettings& settings) {
  const auto file = settings.scratch / "result.json";
  std::filesystem::remove(file);
  Command command = benchmark_command(suite, program, benchmarks, settings);
  command.argv.push_back("--benchmark_out=" + file.string());
  command.argv.emplace_back("--benchmark_out_format=json");
  const bool watched = settings.has_card && !program.has_run;
  if (watched) {
    watch_libraries(command, settings.scratch);
  }
  Attempt attempt{.result = run_command(command)};
  program.uses_card |= watched && take_cuda_driver_sighting(settings.scratch);
  try {
    attempt.text = std::filesystem::exists(file) ? read_text(file) : "";
    parse_json(attempt.text, "its result file");  // the readers forgive more than we can annotate
    attempt.process = parse_process(attempt.text, "its result file");
  } catch (const InputError& error) {
    attempt.unreadable =
        attempt.text.empty() ? "it wrote no result to --benchmark_out" : error.what();
  }
  return attempt;
}

bool has_error_row(const Process& process) {
  return std::ranges::count(process.rows, RowStatus::error, &Row::status) > 0;
}

// Some programs exit with a code of their own after reporting a benchmark in error.
bool is_sound(const Attempt& attempt) {
  return attempt.process && (attempt.result.ok() || (attempt.result.ending == Ending::exited &&
                                                     has_error_row(*attempt.process)));
}

void learn_from(SuiteProgram& program, const Attempt& attempt, std::size_t row_count) {
  const Process& process = *attempt.process;
  program.is_harness = is_harness_result(attempt.text);
  if (!process.fingerprint.gpu.empty()) {
    program.uses_card = has_gpu(process.fingerprint);
  }
  constexpr Seconds cuda_start_up{0.4};
  const Seconds elapsed = attempt.result.elapsed;
  if (!program.has_run && program.uses_card) {
    program.start_up = std::max(program.start_up, cuda_start_up);
  }
  program.start_up = std::min(program.start_up, elapsed);
  // Weighted to the latest processes, whose rows are likeliest to be rerun again.
  const Seconds rate = (elapsed - program.start_up) / row_count;
  program.row_time = program.has_run ? (program.row_time + rate) / 2 : rate;
  program.has_run = true;
  std::set<std::string> in_error;
  for (const auto& row : process.rows) {
    if (row.status == RowStatus::error) {
      in_error.insert(suite_name(program, row.name));
    }
  }
  for (auto& row : program.rows) {
    row.failed |= in_error.contains(row.name);
  }
}

// Google Benchmark runs in listed order and flushes after its preamble and after each benchmark,
// so the first one without a report was running. Returns the result file that says so.
std::string record_failure(Suite& suite, SuiteProgram& program, const Attempt& attempt,
                           const std::vector<std::string>& benchmarks) {
  const auto running = std::ranges::find_if(benchmarks, [&](const std::string& benchmark) {
    return !has_reported(attempt.text, attempt.result.out, benchmark);
  });
  const bool began =
      !attempt.text.empty() || running != benchmarks.begin() || benchmarks.size() == 1;
  const bool is_named = began && running != benchmarks.end();
  const std::string ending =
      attempt.result.ok() ? fmt::format("{} ended, but {}", program.label, attempt.unreadable)
                          : ending_sentence(program.program, attempt.result);
  const std::string place = is_named ? "in " + suite_name(program, row_name_of(*running))
                            : began  ? "after its last benchmark"
                                     : "before its first benchmark";
  std::string sentence = fmt::format("{}, {}", place, ending);
  const bool gives_up = ++program.failures >= most_failures_of_a_program || !is_named;
  if (gives_up && is_named) {
    sentence += fmt::format("; after {} failures it was not run again", program.failures);
  }
  announce(fmt::format("{}: {}", suite.label, sentence));
  suite.failures.push_back(sentence);

  const auto lost = gives_up ? benchmarks_to_run(program) : std::vector{*running};
  for (auto& row : program.rows) {
    row.failed |= gives_up || row.benchmark == *running;
  }
  return failure_result(lost, gives_up ? sentence : ending, attempt.text);
}

}  // namespace

Command benchmark_command(const Suite& suite, const SuiteProgram& program,
                          const std::vector<std::string>& benchmarks,
                          const LaunchSettings& settings) {
  Command command = command_of(program.program, settings.timeout);
  if (!suite.commit.empty()) {
    command.env["GPUGATE_COMMIT"] = suite.commit;
  }
  command.kept_bytes = 16 * mebibyte;
  if (benchmarks.size() < program.rows.size()) {
    command.argv.push_back("--benchmark_filter=" + exact_filter(benchmarks));
  }
  // Neither flag changes a name. Every release takes the time without a unit; 1.7 takes no other.
  if (!sets_flag(program.program, "benchmark_min_time")) {
    command.argv.push_back(fmt::format("--benchmark_min_time={:.4f}", settings.min_time.count()));
  }
  if (!sets_flag(program.program, "benchmark_repetitions")) {
    command.argv.push_back(fmt::format("--benchmark_repetitions={}", plain_repetitions));
  }
  return command;
}

std::vector<std::string> launch(Suite& suite, SuiteProgram& program, const RowTest& wanted,
                                const LaunchSettings& settings) {
  std::vector<std::string> texts;
  std::set<std::string> done;
  while (true) {
    auto group = benchmarks_to_run(program, wanted);
    std::erase_if(group, [&](const std::string& benchmark) { return done.contains(benchmark); });
    if (group.empty()) {
      break;
    }
    if (group.size() < program.rows.size()) {
      group = filter_groups(group).front();
    }
    Attempt attempt = attempt_run(suite, program, group, settings);
    if (is_sound(attempt)) {
      learn_from(program, attempt, group.size());
      done.insert(group.begin(), group.end());
      texts.push_back(std::move(attempt.text));
    } else {
      texts.push_back(record_failure(suite, program, attempt, group));
    }
  }
  return texts;
}

}  // namespace gpugate
