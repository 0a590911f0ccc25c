#pragma once

#include <string>
#include <vector>

#include "model/fingerprint.hpp"
#include "runner/suite.hpp"

namespace gpugate {

// What the runner knows of a process and a plain program does not say.
struct Annotation {
  Fingerprint fingerprint;
  std::string machine;
  int other_processes = 0;
};

bool is_harness_result(const std::string& text);

// A Google Benchmark JSON file with shared row names spelled out, and for a plain program with the
// annotation in its context and rows. What the program wrote itself stays.
std::string annotated_result(const std::string& text, const SuiteProgram& program,
                             const Annotation& annotation);

// A Google Benchmark JSON file in which these benchmarks are in error. It keeps the context of
// `cut_short`, the file that the program left, where that much was written.
std::string failure_result(const std::vector<std::string>& benchmarks, const std::string& message,
                           const std::string& cut_short);

// Whether a result file, which may be cut short, or the console output reports this benchmark.
bool has_reported(const std::string& text, const std::string& console,
                  const std::string& benchmark);

}  // namespace gpugate
