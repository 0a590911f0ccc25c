#include "commands/profile.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "formats/evidence/evidence.hpp"
#include "render/text/text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/installation.hpp"
#include "support/interrupt.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::commands {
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
      profile.push_back(formats::read_profile_log(log, "the profiler library's log"));
    }
  }
  std::ranges::sort(profile, {}, &ProcessProfile::id);
  return profile;
}

void report_profile(const Profile& profile, const std::filesystem::path& trace_file,
                    std::ostream& out) {
  out << '\n' << render::profile_summary(profile) << std::flush;
  if (std::ranges::any_of(profile,
                          [](const auto& process) { return !process.activities.empty(); })) {
    write_file(trace_file, render::chrome_trace(profile));
    out << fmt::format("\nWrote {}, a trace that Perfetto opens.\n", printable(trace_file.string()))
        << std::flush;
  }
}

}  // namespace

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

}  // namespace gpugate::commands
