#include "check/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "model/error.hpp"
#include "storage/files.hpp"
#include "storage/text.hpp"
#include "system/git.hpp"
#include "system/progress.hpp"
#include "system/shell.hpp"

namespace gpugate {
namespace {

// A compiler's first error or the first failed test; else whatever came last.
std::string telling_line(const std::string& output) {
  constexpr std::size_t longest_quote = 300;
  std::string telling = last_lines(output, 1);
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    const auto marks = {"error:", "[  FAILED  ]", "***Failed", "CMake Error",
                        "undefined reference"};
    if (std::ranges::any_of(marks, [&](auto mark) { return line.find(mark) != line.npos; })) {
      telling = line;
      break;
    }
  }
  return decode_text(std::string(trimmed(telling).substr(0, longest_quote)));
}

std::optional<std::string> run_lines(const std::vector<std::string>& lines, Command command,
                                     bool show_failure = false) {
  constexpr std::size_t shown_lines = 60;
  command.unset_env = git_hook_variables();
  command.kept_bytes = 16 * mebibyte;
  for (const auto& line : lines) {
    command.argv = through_shell(line);
    const auto result = run_command(command);
    if (!result.ok()) {
      const auto telling = telling_line(result.out);
      if (show_failure && !telling.empty()) {
        std::cerr << last_lines(result.out, shown_lines) << '\n';
      }
      return fmt::format("\"{}\" {}{}{}", trimmed(line), describe_ending(result),
                         telling.empty() ? "" : ": ", telling);
    }
  }
  return std::nullopt;
}

Config config_in(const Worktree& tree, const Config& head, std::vector<std::string>& notes) {
  const auto name = head.file.filename();
  const auto root = tree.counterpart(head.root);
  std::string lack = fmt::format("has no {}", name.string());
  if (std::filesystem::exists(root / name)) {
    try {
      Config own = read_config(root / name);
      if (!own.benchmarks.empty()) {
        return own;
      }
      lack = fmt::format("lists no benchmark in its {}", name.string());
    } catch (const InputError& error) {
      lack = fmt::format("has a config that cannot be read ({})", error.what());
    }
  }
  notes.push_back(fmt::format("the base {}, so it was built and run by the head's config", lack));
  Config borrowed = head;
  borrowed.root = root;
  return borrowed;
}

// A program left by another commit's build would be measured in this commit's name.
void remove_built_programs(const Worktree& tree, const std::vector<Program>& programs) {
  for (const auto& program : programs) {
    const auto file = file_of(program);
    std::error_code ignored;
    if (std::filesystem::weakly_canonical(file.parent_path() / "x", ignored)
            .string()
            .starts_with(tree.top().string() + '/') &&
        std::filesystem::is_regular_file(file, ignored) &&
        !ask_git(file.parent_path(), {"ls-files", "--error-unmatch", "--", file.filename()})) {
      std::filesystem::remove(file);
    }
  }
}

}  // namespace

std::optional<std::string> build_working_tree(const Project& project) {
  if (project.options.no_build || project.config.build.empty()) {
    return std::nullopt;
  }
  announce("building");
  const auto failure =
      run_lines(project.config.build, {.cwd = project.config.root, .output = ChildOutput::echoed});
  return failure ? std::optional("the build failed: " + *failure) : std::nullopt;
}

std::optional<std::string> run_tests(const Project& project) {
  if (project.config.tests.empty()) {
    return std::nullopt;
  }
  constexpr int default_timeouts_for_tests = 6;
  const bool is_default =
      !project.options.timeout_seconds && (!project.config.timeout || project.options.full);
  Command command{
      .env = project.host.env,
      .cwd = project.config.root,
      .output = ChildOutput::merged,
      .timeout = project.effort.timeout * (is_default ? default_timeouts_for_tests : 1)};
  if (project.scope.full) {
    command.env["GPUGATE_FULL"] = "1";
  }
  const CardTurn turn(project.host.card);
  announce("running the correctness tests");
  const auto failure = run_lines(project.config.tests, command, true);
  return failure ? std::optional("the correctness tests failed: " + *failure) : std::nullopt;
}

BuiltCommit build_commit(Worktree& tree, const Config& head, const std::string& commit,
                         ChildOutput output) {
  const bool same_commit = tree.holds_build_of(commit);
  const bool reused = tree.is_shared() || tree.check_out(commit);
  BuiltCommit built;
  const Config config = config_in(tree, head, built.notes);
  built.has_own_config = config.file != head.file;
  if (!std::filesystem::is_directory(config.root)) {
    return {.problem = fmt::format("it has no folder {}", head.root.filename().string())};
  }
  built.programs = programs_of(config);
  for (auto& program : built.programs) {
    for (auto& word : program.argv) {
      word = word.starts_with('/') ? tree.counterpart(word).string() : word;
    }
  }
  if (tree.is_shared()) {
    return built;
  }
  if (!same_commit) {
    remove_built_programs(tree, built.programs);
  }
  const Command command{.cwd = config.root, .output = output};
  auto failure = run_lines(config.build, command);
  const bool lacks_program = std::ranges::any_of(built.programs, [](const Program& program) {
    return !std::filesystem::exists(file_of(program));
  });
  if (reused && (failure || (lacks_program && !same_commit))) {
    announce(fmt::format("building {} again, from scratch", short_commit(commit)));
    tree.remove_untracked_files();
    failure = run_lines(config.build, command);
  }
  if (failure) {
    return {.problem = *failure, .notes = built.notes};
  }
  tree.mark_built(commit);
  return built;
}

}  // namespace gpugate
