#pragma once

#include <cstdint>
#include <filesystem>
#include <future>
#include <stop_token>
#include <string>

#include "support/descriptor.hpp"
#include "support/subprocess.hpp"
#include "support/time.hpp"

namespace gpugate::measure {

// What a process that takes turns asks for. It then waits for the answer, and holds the card from
// that until its next request.
struct TurnRequest {
  enum class Kind : std::uint8_t {
    ready,   // it has started, and would set up its first row
    sample,  // a harness row would take a sample
    run,     // a plain row would start a timed run
    done,    // a row has ended, and it would set up the next
    end,     // it would write its results and exit
    gone,    // it has crashed, hung or exited
  };
  Kind kind = Kind::gone;
  std::string detail;  // the seconds of the last sample; why a row has no time
};

// A benchmark process that runs only when it is told to. It is stopped when this goes.
class TurnTaker {
 public:
  // Starts it, with its two pipes in `folder`. The command's time-out counts only its own turns
  // in one row.
  // Throws `InputError` where the pipes cannot be made.
  // Processes with the same `seat` start their turns on the same core.
  TurnTaker(Command command, const std::filesystem::path& folder, unsigned seat);
  ~TurnTaker();
  TurnTaker(const TurnTaker&) = delete;
  TurnTaker& operator=(const TurnTaker&) = delete;

  // Waits for its first request.
  void await_start(Seconds patience);

  // Answers the open request, and waits for the next. `answer` is the number of processes that are
  // alive, or 0 to refuse a sample.
  void give_turn(int answer);

  // Answers, and lets it run to its end.
  void release();
  CommandResult await_end();

  [[nodiscard]] const TurnRequest& request() const { return request_; }

 private:
  void send(int answer) const;
  void await_request(Seconds patience);

  Descriptor requests_;
  Descriptor answers_;
  unsigned seat_;
  Seconds timeout_;
  Seconds held_{};
  Seconds held_before_row_{};
  std::string unread_;
  TurnRequest request_;
  std::stop_source stop_;
  std::future<CommandResult> ending_;
};

}  // namespace gpugate::measure
