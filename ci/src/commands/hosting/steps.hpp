#pragma once

#include <functional>
#include <iosfwd>
#include <string>

#include "commands/check/check.hpp"
#include "commands/hosting/job.hpp"

namespace gpugate::commands {

struct StepOptions {
  std::string config = "gpugate.yaml";
  std::string history_branch = "gpugate-history";
  std::string report;            // empty takes the config's
  std::string name = "gpugate";  // of the comment
};

// Runs a command that gives a verdict, and returns the job's exit code. GitHub has no code for a
// warning, so there `inconclusive` is an annotation and 0. GitLab is told of code 3 by
// `allow_failure`.
int judge_in_job(const Job& job, bool fail_inconclusive, const std::function<int()>& command);

// Runs the check that suits the job, as far as `check` leaves that open. Returns the job's exit
// code.
int check_in_job(const std::string& history_branch, bool fail_inconclusive, CheckOptions check);

// Writes the job's summary and its comment, or pushes the history. What cannot be written is a
// warning, since it must not change the verdict.
void publish_in_job(const StepOptions& options);

void pull_history_step(const Job& job, const StepOptions& options);
void push_history_step(const Job& job, const StepOptions& options);

// Reads the lines that git gives a pre-push hook, checks the branch that is checked out if it is
// among them, and returns the hook's exit code. The base is the last of its commits that the
// remote's default branch has.
int check_push(std::istream& updates, const std::string& remote, bool fail_inconclusive,
               CheckOptions check);

}  // namespace gpugate::commands
