#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "measure/drivers/driver.hpp"
#include "measure/machine/host.hpp"
#include "measure/plan.hpp"
#include "measure/run/launch.hpp"
#include "measure/suite/suite.hpp"
#include "support/files.hpp"
#include "support/progress.hpp"
#include "support/time.hpp"

namespace gpugate::measure {

// Runs the processes of a plan, round by round, and holds the card while it lives.
class Runner {
 public:
  explicit Runner(const Plan& plan);

  // What the head says of this machine. It costs little: the processes serve the first round, or
  // else run one row.
  Fingerprint probe_machine();

  // Makes the head its own base.
  void pair_with_itself();

  // Gives a head that ran alone the baseline's commit for its base. The time budget starts again.
  void add_rebuilt_base(const workspace::BuiltSide& base, const Scope& scope);

  // Adds the round's processes to the experiment's sides. Programs that can take turns do so.
  // Others alternate as head, base, base, head, so that steady drift cancels. Returns how many
  // processes a side every row got.
  int run(const Round& round, Experiment& experiment);
  [[nodiscard]] bool fits_budget(const Round& round) const;

  // Why a side did not run its own code, if that was seen.
  [[nodiscard]] std::optional<Reason> wrong_code() const;

  [[nodiscard]] const Suite& base() const { return base_.suite; }
  [[nodiscard]] const Suite& head() const { return head_.suite; }
  [[nodiscard]] const RowTest& chosen() const { return chosen_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct RunningSide {
    Suite suite;
    std::filesystem::path folder;
    workspace::Checkout checkout;
    std::vector<Process> fresh;  // not yet in the experiment
  };

  // A result that waits until we next ask who else is on the card.
  struct Pending {
    RunningSide* side;
    const SuiteProgram* program;
    ProgramResult result;
    TurnRecord turns;
  };

  [[nodiscard]] Suite list(workspace::BuiltSide side, const Scope& scope) const;
  [[nodiscard]] bool takes_turns(std::size_t index) const;
  int run_in_turns(const Round& round, Progress& progress, Reasons& notes);
  int run_in_alternation(const Round& round, Progress& progress);
  void forecast_once(Seconds first_round);
  [[nodiscard]] Side& base_in(Experiment& experiment) const;
  void run_program(RunningSide& side, std::size_t index, const RowTest& wanted);
  void settle(bool at_once);
  [[nodiscard]] bool card_is_used() const;
  [[nodiscard]] Annotation annotation_for(const Pending& pending, int other_processes) const;
  [[nodiscard]] Seconds time_left() const;

  Host host_;
  CardLock lock_;
  TemporaryFolder scratch_;
  Sampling sampling_;
  std::vector<Rename> renames_;
  std::vector<KnownFailure> known_failures_;
  RunningSide base_;
  RunningSide head_;
  RowTest chosen_;
  LaunchSettings settings_;
  std::vector<Pending> pending_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_query_ = started_;
  int others_at_last_query_ = 0;
  std::optional<Seconds> first_round_;
  bool head_is_ahead_ = false;  // by the processes of `probe_machine`
  bool base_is_rebuilt_ = false;
  bool has_forecast_ = false;
  bool has_kept_ = false;  // a result file
  int pairs_ = 0;
  int files_ = 0;
};

}  // namespace gpugate::measure
