#include "commands/check/gpu_code.hpp"

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/stored/baseline_file.hpp"
#include "support/git.hpp"
#include "support/subprocess.hpp"

namespace gpugate::commands {
namespace {

// Searches the files that git does not ignore, in a repository or not. Submodules are included.
bool no_file_matches(const std::filesystem::path& root, const std::string& pattern,
                     const std::vector<std::string>& files) {
  std::vector<std::string> arguments{"grep", "--no-index", "--exclude-standard", "-qiE", pattern,
                                     "--",   ":!build"};
  arguments.insert(arguments.end(), files.begin(), files.end());
  const CommandResult result = run_git(root, arguments);
  return result.ending == Ending::exited && result.code == 1;
}

bool measured_every_row(const Process& process) {
  return std::ranges::all_of(process.rows,
                             [](const Row& row) { return row.status == RowStatus::measured; });
}

}  // namespace

bool is_cpu_project(const formats::Config& config, const Experiment& experiment) {
  const std::string gpu_words =
      "cuda|nvcc|nvbench|cublas|cudnn|cupy|thrust|triton|torch|jax|opencl|sycl|kokkos|"
      "gpu([^g]|$)";  // but not "gpugate"
  return experiment.no_gpu_checked && !experiment.head.processes.empty() &&
         !experiment.machine.compiler.starts_with("nvcc") &&
         !has_gpu(machine_of(experiment.base.processes)) &&
         std::ranges::all_of(experiment.head.processes, measured_every_row) &&
         !formats::holds_gpu_baseline(config.baselines) &&
         no_file_matches(config.root, ".", {"*.cu", "*.cuh", "*.ptx"}) &&
         no_file_matches(
             config.root, gpu_words,
             {"*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hh", "*.hpp", "*.py", "*.rs", "*.cmake",
              "*CMakeLists.txt", "*Makefile", "*meson.build", "*BUILD", "*.bazel", "*.toml"});
}

}  // namespace gpugate::commands
