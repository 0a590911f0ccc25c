#include "measure/drivers/driver.hpp"

#include <unistd.h>
#include <array>
#include <chrono>
#include <climits>

#include "measure/drivers/kinds.hpp"
#include "support/files.hpp"
#include "workspace/own_python.hpp"

namespace gpugate::measure {

// A wrapper script hides what a program links, so its kind shows only in how it answers. Google
// Benchmark's question comes first, because a main of the user's may ignore any other flag and run
// every benchmark. NVBench and pytest refuse each flag that they do not know.
Listing list_rows(const Program& program, Seconds timeout) {
  if (workspace::names_pytest(program.argv)) {
    return list_tests(program, timeout);
  }
  const CommandResult answer = run_command(listing_command(program, timeout));
  if (is_refusal_of_pytest(answer)) {
    return list_tests(program, timeout);
  }
  return nvbench::is_refusal(answer) ? nvbench::list_states(program, answer, timeout)
                                     : list_google_benchmark(program, answer, timeout);
}

std::map<std::string, std::string> context_of(const Annotation& annotation) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), host.size() - 1);
  std::map<std::string, std::string> context{
      {"host_name", host.data()},
      {"machine", annotation.machine},
      {"date", format_timestamp(floor<std::chrono::seconds>(std::chrono::system_clock::now()))}};
  for (const auto& field : fingerprint_fields) {
    context.emplace(field.key, annotation.fingerprint.*field.member);
  }
  if (const auto optimized = annotation.fingerprint.optimized) {
    context.emplace("optimized", *optimized ? "true" : "false");
  }
  std::erase_if(context, [](const auto& entry) { return entry.second.empty(); });
  return context;
}

std::string text_left_in(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_text(file) : "";
}

}  // namespace gpugate::measure
