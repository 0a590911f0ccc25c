#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/host.hpp"
#include "runner/launch.hpp"
#include "runner/suite.hpp"
#include "system/card_turn.hpp"
#include "system/temporary_folder.hpp"
#include "verdict/rounds.hpp"

namespace gpugate {

inline constexpr Seconds default_budget{40};
inline constexpr Seconds default_timeout{300};

// What to run as one side. A base that is stored, or absent, has no programs.
struct SidePlan {
  std::string label;
  std::string commit;
  std::vector<Program> programs;
  std::filesystem::path folder;  // keeps its result files; empty keeps none
};

struct Effort {
  int processes = 10;
  std::optional<Seconds> budget;  // unset: the default, or twice the first round if that is more
  Seconds timeout = default_timeout;
};

// Measures a head, and a base in turns with it, and holds the card meanwhile.
class Session {
 public:
  Session(Host host, const SidePlan& base, const SidePlan& head, const Scope& scope, Effort effort);

  // What the head says of this machine. It costs nothing: the processes serve the first round.
  Fingerprint probe_machine();

  // Makes the head its own base.
  void pair_with_itself();

  // Runs the sides in the order head, base, base, head, so that steady drift cancels.
  RoundResult measure(const RoundRequest& request);

  [[nodiscard]] bool fits_budget(const RoundRequest& request) const;

  // The untimed pass. Call it after the last round.
  void add_evidence(Side& base, Side& head);

  [[nodiscard]] const Suite& base() const { return base_.suite; }
  [[nodiscard]] const Suite& head() const { return head_.suite; }
  [[nodiscard]] const RowTest& selected() const { return selected_; }
  [[nodiscard]] const Effort& effort() const { return effort_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Party {
    Suite suite;
    std::filesystem::path folder;
    std::vector<Process> fresh;  // not yet handed out
  };

  // A result that waits for the next look at the card.
  struct Pending {
    Party* party;
    const SuiteProgram* program;
    std::string text;
  };

  void run_program(Party& party, std::size_t index, const RowTest& wanted);
  void settle(bool at_once);
  [[nodiscard]] bool card_is_used() const;
  [[nodiscard]] Fingerprint fingerprint_for(const Pending& result) const;

  [[nodiscard]] Seconds time_left() const;

  Host host_;
  CardTurn turn_;
  TemporaryFolder scratch_;
  Effort effort_;

  Party base_;
  Party head_;
  RowTest selected_;
  LaunchSettings settings_;
  std::vector<Pending> pending_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point last_look_ = started_;
  int others_at_last_look_ = 0;
  std::optional<Seconds> first_round_;
  bool head_is_ahead_ = false;  // by the processes of `probe_machine`
  int pairs_ = 0;
  int files_ = 0;
};

}  // namespace gpugate
