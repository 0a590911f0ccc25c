#include "evidence/profile.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/error.hpp"
#include "model/wording.hpp"
#include "storage/files.hpp"
#include "storage/json.hpp"
#include "system/installation.hpp"
#include "system/interrupt.hpp"
#include "system/subprocess.hpp"
#include "system/temporary_folder.hpp"

namespace gpugate {
namespace {

std::filesystem::path find_profiler_library() {
  const auto prefix = installation_prefix();
  for (const char* folder : {"lib", "lib64"}) {
    if (auto library = prefix / folder / "gpugate/libgpugate_profiler.so"; exists(library)) {
      return library;
    }
  }
  throw InputError(fmt::format(
      "{}: holds no libgpugate_profiler.so; build gpugate with a CUDA toolkit that has CUPTI",
      (prefix / "lib/gpugate").string()));
}

// Before the program runs, since that may take hours.
void require_writable(const std::filesystem::path& file) {
  auto nearest = std::filesystem::absolute(file);
  while (!exists(nearest)) {
    nearest = nearest.parent_path();
  }
  if (is_directory(nearest) == exists(file) || access(nearest.c_str(), W_OK) != 0) {
    throw InputError(
        fmt::format("{}: the trace cannot be written there; choose a file with --trace",
                    printable(file.string())));
  }
}

Profile read_profile_logs(const std::filesystem::path& folder) {
  Profile profile;
  for (const auto& path : list_folder(folder)) {
    if (std::ifstream log(path); log.peek() != std::ifstream::traits_type::eof()) {
      profile.push_back(read_profile_log(log, "the profiler library's log"));
    }
  }
  std::ranges::sort(profile, {}, &ProcessProfile::id);
  return profile;
}

void report_profile(const Profile& profile, const std::filesystem::path& trace_file,
                    std::ostream& out) {
  out << '\n' << profile_summary(profile) << std::flush;
  if (std::ranges::any_of(profile,
                          [](const auto& process) { return !process.activities.empty(); })) {
    write_file(trace_file, chrome_trace(profile));
    out << fmt::format("\nWrote {}, a trace that Perfetto opens.\n", printable(trace_file.string()))
        << std::flush;
  }
}

}  // namespace

ProcessProfile read_profile_log(std::istream& log, const std::string& source) {
  std::string line;
  std::getline(log, line);
  const nlohmann::json header = parse_json(line, source);
  require_version(header, activity_format_version, "profile", source);
  ProcessProfile process{.id = header.value("process", std::int64_t{}),
                         .program = header.value("program", "")};
  std::int64_t lost = 0;
  bool ended = false;
  while (std::getline(log, line)) {
    try {
      Activity activity = activity_from_json(parse_json(line, source));
      if (activity.kind == "end") {
        ended = true;
      } else if (activity.kind == "lost") {
        lost += activity.count;
      } else if (activity.kind == "gap") {
        process.gaps.push_back(activity.name);
      } else {
        process.activities.push_back(std::move(activity));
      }
    } catch (const std::exception&) {
      ++lost;  // the process was killed, or the disk filled, in the middle of a line
    }
  }
  put_in_order(process.activities);
  if (lost > 0) {
    process.gaps.push_back(
        count_text(lost, "record was", "records were") +
        " lost; a program that exits without waiting for the GPU loses its last");
  }
  if (!ended) {
    process.gaps.emplace_back("it did not exit normally, so its last records may be missing");
  }
  return process;
}

int run_profiled(const ProfileRequest& request, std::ostream& out) {
  const auto& [argv, trace_file, concurrent_kernels] = request;
  constexpr int exit_signalled = 128;
  require_writable(trace_file);
  const TemporaryFolder logs;
  const Command command{.argv = argv,
                        .env = {{"CUDA_INJECTION64_PATH", find_profiler_library().string()},
                                {"GPUGATE_PROFILE_DIR", logs.path().string()},
                                {"GPUGATE_PROFILE_CONCURRENT", concurrent_kernels ? "1" : "0"}},
                        .output = ChildOutput::interactive};
  CommandResult result;
  try {
    result = run_command(command);
  } catch (const Interrupted&) {
    // Ctrl-C is how a server or a long job is profiled.
    report_profile(read_profile_logs(logs.path()), trace_file, out);
    throw;
  }
  if (result.ending == Ending::not_started) {
    throw InputError(fmt::format("{} {}", printable(argv.front()), describe_ending(result)));
  }
  report_profile(read_profile_logs(logs.path()), trace_file, out);
  if (!result.ok()) {
    out << fmt::format("{} {}.\n", printable(argv.front()), describe_ending(result));
  }
  return result.ending == Ending::signalled ? exit_signalled + result.code : result.code;
}

}  // namespace gpugate
