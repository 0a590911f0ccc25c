#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/config/config.hpp"
#include "measure/host.hpp"
#include "measure/plan.hpp"
#include "support/subprocess.hpp"
#include "support/time.hpp"
#include "support/worktree.hpp"

namespace gpugate::measure {

// The config's programs, as they run in the user's own tree.
std::vector<Program> working_tree_programs(const formats::Config& config);

// Runs the config's `build` in the user's own tree. Returns why it failed, if it did.
std::optional<Reason> build_working_tree(const formats::Config& config);

// The same for the config's `tests`, each within `timeout`. It holds the card meanwhile.
std::optional<Reason> run_tests(const formats::Config& config, const Host& host, bool full,
                                Seconds timeout);

struct BuiltCommit {
  SidePlan side;        // with no programs where it did not build
  std::string problem;  // then why
  Reasons notes;
};

// Builds a commit by its own config, or by the head's where it has none. Throws `InputError` where
// git cannot check it out.
BuiltCommit build_commit(Worktree& tree, const formats::Config& head, const std::string& commit,
                         ChildOutput output);

}  // namespace gpugate::measure
