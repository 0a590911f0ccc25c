#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "model/reason.hpp"
#include "workspace/loader_log.hpp"
#include "workspace/program.hpp"
#include "workspace/worktree.hpp"

// Each side must run its own build of the project's code.

namespace gpugate::workspace {

// Where and when a side was built. `top` is empty for programs that the user named.
struct Checkout {
  std::filesystem::path top;
  std::filesystem::file_time_type began;
  std::filesystem::file_time_type ended;
  // The libraries elsewhere that its build wrote and its programs link, with a hash of each.
  std::map<std::filesystem::path, std::uint64_t> installed;
};

// Call it once the build has ended, before the other side's can overwrite anything.
Checkout built_checkout(const std::filesystem::path& top, std::filesystem::file_time_type began,
                        std::filesystem::file_time_type ended,
                        const std::vector<Program>& programs);

// `env`, with the variables that lead into the user's checkout, ours included, redirected to the
// tree.
Environment redirected_to(const Worktree& tree, Environment env);

// The same for a program's variables and arguments.
Program redirected_to(const Worktree& tree, Program program);

// Why the sides cannot be told apart, where both loaded one file although each has its own.
std::optional<Reason> shared_code(const Checkout& base, const Loaded& by_base, const Checkout& head,
                                  const Loaded& by_head);

// Why the head did not run its own code, where it imported a copy that was installed before a
// change. Only a base can show that the change deleted a module.
std::optional<Reason> stale_copy(const Checkout& base, const Checkout& head, const Loaded& loaded);

// Why the sides cannot be told apart, where a program of the base is the very file of the head.
std::optional<Reason> shared_program(const std::vector<Program>& base,
                                     const std::vector<Program>& head);

}  // namespace gpugate::workspace
