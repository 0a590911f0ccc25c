#include "commands/hosting/job.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <filesystem>

#include "formats/json/json.hpp"
#include "support/git.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace gpugate::commands {
namespace {

constexpr const char* history_token_variable = "GPUGATE_HISTORY_TOKEN";

std::string variable(const char* name) { return environment_value(name).value_or(""); }

std::string event_field(const nlohmann::json& event, const char* path) {
  const nlohmann::json::json_pointer pointer(path);
  if (!event.contains(pointer) || event.at(pointer).is_null()) {
    return {};
  }
  const auto& value = event.at(pointer);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Job github_job() {
  const auto event_file = variable("GITHUB_EVENT_PATH");
  const auto event = event_file.empty() ? nlohmann::json::object() : formats::read_json(event_file);
  Job job{.service = Service::github};
  job.server_url = variable("GITHUB_SERVER_URL");
  job.workspace = variable("GITHUB_WORKSPACE");
  job.api_url = variable("GITHUB_API_URL");
  job.project = variable("GITHUB_REPOSITORY");
  job.pull_request = event_field(event, "/pull_request/number");
  job.target_branch = variable("GITHUB_BASE_REF");
  job.base_commit = event_field(event, "/merge_group/base_sha");
  job.commit = variable("GITHUB_SHA");
  job.change_commit = event_field(event, "/pull_request/head/sha");
  if (const auto branch = event_field(event, "/repository/default_branch");
      job.pull_request.empty() && variable("GITHUB_REF") == "refs/heads/" + branch) {
    job.default_branch = branch;
  }
  if (const auto run = variable("GITHUB_RUN_ID"); !run.empty()) {
    job.page_url = job.server_url + "/" + job.project + "/actions/runs/" + run;
  }
  job.summary_file = variable("GITHUB_STEP_SUMMARY");
  return job;
}

Job gitlab_job() {
  Job job{.service = Service::gitlab};
  job.server_url = variable("CI_SERVER_URL");
  job.workspace = variable("CI_PROJECT_DIR");
  job.api_url = variable("CI_API_V4_URL");
  job.project = variable("CI_MERGE_REQUEST_PROJECT_ID");
  job.pull_request = variable("CI_MERGE_REQUEST_IID");
  job.target_branch = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
  // The first is set only where the pipeline runs on the result of the merge.
  job.base_commit = variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
  if (job.base_commit.empty()) {
    job.base_commit = variable("CI_MERGE_REQUEST_DIFF_BASE_SHA");
  }
  job.commit = variable("CI_COMMIT_SHA");
  if (const auto branch = variable("CI_DEFAULT_BRANCH"); variable("CI_COMMIT_BRANCH") == branch) {
    job.default_branch = branch;
  }
  job.page_url = variable("CI_JOB_URL");
  return job;
}

// In a container the checkout belongs to another user. Before 2.38, git takes the exception from
// neither the command line nor the environment.
void trust_checkout(const std::string& folder) {
  if (run_git(folder, {"rev-parse"}).err.find("safe.directory") != std::string::npos) {
    require_git(folder, {"config", "--global", "--add", "safe.directory",
                         std::filesystem::canonical(folder)});
  }
}

}  // namespace

Job take_job_from_environment() {
  Job job;
  if (variable("GITHUB_ACTIONS") == "true") {
    job = github_job();
  } else if (variable("GITLAB_CI") == "true") {
    job = gitlab_job();
  }
  job.token = trimmed(variable(token_variable));
  // GitLab can keep a token from unprotected branches, but only under a name of its own.
  if (const auto token = variable(history_token_variable);
      !job.default_branch.empty() && !token.empty()) {
    job.token = trimmed(token);
  }
  // GitLab's runner puts its own token, which may not push, into the address of `origin`. Since
  // 18.6 it has git put it into every address on its server that names no user.
  if (const auto url = variable("CI_PROJECT_URL"); job.service == Service::gitlab &&
                                                   !job.default_branch.empty() &&
                                                   !job.token.empty() && !url.empty()) {
    job.remote = boost::replace_first_copy(url, "://", "://gpugate@") + ".git";
  }
  ::unsetenv(token_variable);
  ::unsetenv(history_token_variable);
  if (!job.workspace.empty()) {
    trust_checkout(job.workspace);
  }
  return job;
}

}  // namespace gpugate::commands
