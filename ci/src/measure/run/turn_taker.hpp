#pragma once

#include <filesystem>
#include <future>
#include <optional>
#include <stop_token>
#include <string>

#include "protocol/turns.hpp"
#include "support/descriptor.hpp"
#include "support/subprocess.hpp"
#include "support/time.hpp"

namespace gpugate::measure {

// A benchmark process that runs only when it is told to. It is stopped when this goes.
class TurnTaker {
 public:
  // A process that has one turn, in which it starts and ends.
  explicit TurnTaker(Command command);
  // Starts one that speaks the protocol, with its two pipes in `folder`. The command's time-out
  // counts only its own turns in one row. Throws `InputError` where the pipes cannot be made.
  TurnTaker(Command command, const std::filesystem::path& folder, unsigned core);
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

  [[nodiscard]] const protocol::Request& request() const { return request_; }

 private:
  void send(int answer) const;
  void await_request(Seconds patience);

  std::optional<Command> whole_;  // where it has one turn
  Descriptor requests_;
  Descriptor answers_;
  unsigned core_ = 0;
  Seconds timeout_{};
  Seconds held_{};
  Seconds held_before_row_{};
  std::string unread_;
  protocol::Request request_;
  std::stop_source stop_;
  std::future<CommandResult> ending_;
};

}  // namespace gpugate::measure
