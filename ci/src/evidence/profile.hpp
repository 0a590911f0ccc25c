#pragma once

#include <cstdint>
#include <istream>
#include <ostream>
#include <string>
#include <vector>

#include "evidence/activity.hpp"

namespace gpugate {

// What one process did with CUDA.
struct ProcessProfile {
  std::int64_t id = 0;
  std::string program;
  std::vector<Activity> activities;  // in order of start
  std::vector<std::string> gaps;
};

using Profile = std::vector<ProcessProfile>;

// Reads the log that the profiler library wrote for one process. A log that was cut short is read
// as far as it goes, with a gap. Throws `InputError` if it is not a log, or too new.
ProcessProfile read_profile_log(std::istream& log, const std::string& source);

// The tables that nvprof printed, over all the processes.
std::string profile_summary(const Profile& profile);

// In the Trace Event format, which Perfetto and chrome://tracing open.
std::string chrome_trace(const Profile& profile);

struct ProfileRequest {
  std::vector<std::string> argv;
  std::string trace_file = "gpugate-trace.json";
  bool concurrent_kernels = false;  // from the start, not only once the program could use them
};

// Runs a command under the profiler library, prints the summary to `out` and writes the trace.
// Returns the command's exit code, or 128 plus its signal, as a shell does.
int run_profiled(const ProfileRequest& request, std::ostream& out);

}  // namespace gpugate
