#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "commands/check/check.hpp"
#include "workspace/worktree.hpp"

namespace gpugate::commands {

// Decides what a check compares the head with, and builds that. It holds the references' checkouts,
// and so must outlive the measuring.
class References {
 public:
  // Throws `InputError` for bad usage, before any time is spent.
  References(const CheckOptions& options, const Project& project, measure::Plan& plan,
             std::filesystem::path results);

  // Gives the plan its references. Where the options name none, the head is run to find this
  // machine's baseline, so it must be built.
  void build();

  // Says so where the baseline's commit no longer takes its stored times.
  void note_machine_moves(Experiments& experiments) const;

  [[nodiscard]] const std::vector<Acceptance>& acceptances() const { return acceptances_; }

 private:
  std::optional<Reason> build_commit(measure::Reference& reference, const std::string& commit,
                                     const std::string& title);
  std::optional<Reason> build_baseline_commit(measure::Reference& reference,
                                              const std::string& commit);
  void compare_configs(Experiment& experiment, const std::optional<formats::Config>& before) const;
  [[nodiscard]] measure::Reference reference_at(const std::string& wanted);
  void add_last_good_commit(std::vector<measure::Reference>& references);
  [[nodiscard]] measure::Reference reference_without_baseline() const;
  [[nodiscard]] std::vector<measure::Reference> references_of_baseline();

  const CheckOptions& options_;
  const formats::Config& config_;
  measure::Plan& plan_;
  std::filesystem::path results_;
  std::vector<Acceptance> acceptances_;
  std::string against_;  // the commit
  Experiment stored_;    // its base is the baseline, where there is one
  std::deque<workspace::Worktree> trees_;
};

}  // namespace gpugate::commands
