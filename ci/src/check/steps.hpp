#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/project.hpp"
#include "system/worktree.hpp"

namespace gpugate {

// Each returns a sentence where a command of the config fails.
std::optional<std::string> build_working_tree(const Project& project);  // unless --no-build
std::optional<std::string> run_tests(const Project& project);

struct BuiltCommit {
  std::vector<Program> programs;  // none where it did not build
  std::string problem;            // then why
  std::vector<std::string> notes;
  bool has_own_config = false;
};

// Builds a commit by its own config, or by the head's where it has none.
BuiltCommit build_commit(Worktree& tree, const Config& head, const std::string& commit,
                         ChildOutput output);

}  // namespace gpugate
