#include <sstream>

#include "commands/check/publish.hpp"
#include "commands/hosting/steps.hpp"
#include "support/git.hpp"
#include "support/progress.hpp"

namespace gpugate::commands {
namespace {

struct PushedChange {
  std::string base;
  std::string reason;  // where there is no base, why
};

PushedChange pushed_change(std::istream& updates, const std::string& remote) {
  const auto head = resolve_commit(".", "HEAD");
  for (std::string line; std::getline(updates, line);) {
    std::string local_ref;
    std::string local_commit;
    std::string remote_ref;
    std::string remote_commit;
    std::istringstream(line) >> local_ref >> local_commit >> remote_ref >> remote_commit;
    if (local_commit != head || !remote_ref.starts_with("refs/heads/")) {
      continue;
    }
    const auto tracked = "refs/remotes/" + remote;
    for (const auto& target :
         {tracked + "/HEAD", tracked + "/main", tracked + "/master", remote_commit}) {
      if (const auto base = ask_git(".", {"merge-base", "--end-of-options", target, head})) {
        return base == head ? PushedChange{.reason = "the remote has these commits already"}
                            : PushedChange{.base = *base};
      }
    }
    return {.reason = "the remote has no earlier commit to compare with"};
  }
  return {.reason = "the branch that is checked out is not being pushed"};
}

}  // namespace

int check_push(std::istream& updates, const std::string& remote, bool fail_inconclusive,
               CheckOptions check) {
  const auto change = pushed_change(updates, remote);
  if (change.base.empty()) {
    announce("This push is not checked: " + change.reason);
    return 0;
  }
  if (working_commit(".").ends_with("-dirty")) {
    announce("Uncommitted changes are measured too, though they are not pushed");
  }
  check.against = change.base;
  check.in_job = true;
  const int exit_code = run_check(check);
  const bool inconclusive = exit_code == exit_code_of(Outcome::inconclusive);
  if (exit_code == 0 || (inconclusive && !fail_inconclusive)) {
    return 0;
  }
  announce("The push is stopped; \"git push --no-verify\" skips this check");
  return inconclusive ? exit_failed_inconclusive : exit_code;
}

}  // namespace gpugate::commands
