#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "commands/hosting/job.hpp"
#include "support/subprocess.hpp"

namespace gpugate::commands {

// What lets git sign in to the job's server with the job's token, and to no other.
Environment sign_in_variables(const Job& job);

// Runs git in the current folder, with those variables.
CommandResult try_git_as(const Job& job, const std::vector<std::string>& arguments,
                         Environment env = {});

// The same, but returns the output less its last line break. A failure is an `InputError`.
std::string git_as(const Job& job, const std::vector<std::string>& arguments, Environment env = {});

// Fetches a branch of the job's remote, moving no local ref, and returns its commit. Returns an
// empty string where the remote has no such branch.
std::string fetch_branch(const Job& job, const std::string& branch);

// In a cut-off history git may find no common ancestor, or the wrong one.
void fetch_whole_history(const Job& job);

// Fetches one commit, and no more of its past than the clone keeps of others. Where that fails, the
// commit stays absent.
void fetch_commit(const Job& job, const std::string& commit);

// The commit to compare a proposed change with. Fetches what a shallow clone lacks. Throws
// `InputError` where the checkout does not hold the change.
std::string fetch_merge_base(const Job& job);

// Throws `InputError` unless HEAD is one of the default branch's own commits. GitHub starts a job
// for that branch on a comment or a schedule too, whatever the job then checks out.
void require_default_branch(const Job& job);

// A history store kept on a branch of the job's remote. Neither function touches the checkout's
// files, index or refs. Both refuse a branch that they did not start, and throw `InputError`.

// Copies the branch's files into the store. Returns false where there is no such branch yet.
bool pull_history(const Job& job, const std::string& branch, const std::filesystem::path& store);

// Adds the store's files to the branch, and removes none. Jobs may push side by side. Returns
// false where the branch has them all.
bool push_history(const Job& job, const std::string& branch, const std::filesystem::path& store);

// Puts `markdown` in the one comment called `name` on the job's pull or merge request: a new
// comment the first time, the same one from then on. Throws an `InputError` on any failure.
void post_comment(const Job& job, const std::string& name, const std::string& markdown);

}  // namespace gpugate::commands
