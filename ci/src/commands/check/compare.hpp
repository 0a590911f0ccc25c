#pragma once

#include <string>
#include <vector>

#include "model/experiment.hpp"

namespace gpugate::commands {

struct CompareOptions {
  std::string base;  // also a folder of baselines, of which the head's machine picks one
  std::string head;
  std::string config;  // empty takes the policy of a stored experiment, or else the default one
  std::string base_commit;  // where the base's results name none
  std::string filter;       // empty takes every row
  std::string out;
  std::string format = "text";
};

// Reads two sides that are measured already, and judges them. Returns the exit code.
int run_compare(const CompareOptions& options);

// Makes a baseline, or a side that was read from result files, the experiment's reference.
void set_stored_base(Experiment& experiment, Side base, const std::string& shown_name);

struct MergeOptions {
  std::vector<std::string> paths;
  bool in_job = false;  // it then returns `job_code_of`
  std::string out;
  std::string format = "text";
};

// Joins the verdicts of shards and of machine classes. Returns the exit code.
int run_merge(const MergeOptions& options);

}  // namespace gpugate::commands
