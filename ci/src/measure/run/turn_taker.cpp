#include "measure/run/turn_taker.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <optional>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "workspace/program.hpp"

namespace gpugate::measure {
namespace {

// Open at both ends, so that neither side waits for the other to open it.
Descriptor make_pipe(const std::string& path) {
  Descriptor pipe(
      mkfifo(path.c_str(), 0600) == 0 ? open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK) : -1);
  if (!pipe.is_open()) {
    throw InputError(fmt::format("{}: cannot make a pipe: {}; set TMPDIR to a local folder", path,
                                 std::generic_category().message(errno)));
  }
  return pipe;
}

TurnRequest request_in(const std::string& line) {
  using enum TurnRequest::Kind;
  const std::size_t space = std::min(line.find(' '), line.size());
  for (const auto& [kind, word] : {std::pair(ready, "ready"),
                                   {sample, "sample"},
                                   {run, "run"},
                                   {done, "done"},
                                   {end, "end"}}) {
    if (line.substr(0, space) == word) {
      return {kind, std::string(trimmed(line.substr(space)))};
    }
  }
  return {};
}

}  // namespace

TurnTaker::TurnTaker(Command command, const std::filesystem::path& folder, unsigned seat)
    : requests_(make_pipe(folder / "turns.requests")),
      answers_(make_pipe(folder / "turns.answers")),
      seat_(seat),
      timeout_(*std::exchange(command.timeout, std::nullopt)) {
  command.env[workspace::turns_variable] = folder / "turns";
  command.stop = stop_.get_token();
  ending_ = std::async(std::launch::async, run_command, std::move(command));
}

TurnTaker::~TurnTaker() { stop_.request_stop(); }

void TurnTaker::send(int answer) const {
  const std::string line = fmt::format("{} {}\n", answer, seat_);
  // If it is lost, the process times out.
  [[maybe_unused]] const auto written = write(answers_.number(), line.data(), line.size());
}

void TurnTaker::await_request(Seconds patience) {
  constexpr int between_checks_ms = 20;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (unread_.find('\n') == std::string::npos) {
    std::array<char, 4096> buffer;
    pollfd watched{requests_.number(), POLLIN};
    const auto count = poll(&watched, 1, between_checks_ms) > 0
                           ? read(watched.fd, buffer.data(), buffer.size())
                           : 0;
    if (count > 0) {
      unread_.append(buffer.data(), count);
    } else if (throw_if_interrupted(); ending_.wait_for(Seconds{}) == std::future_status::ready ||
                                       std::chrono::steady_clock::now() > deadline) {
      unread_ = "\n";
    }
  }
  request_ = request_in(unread_.substr(0, unread_.find('\n')));
  unread_.erase(0, unread_.find('\n') + 1);
  if (request_.kind == TurnRequest::Kind::gone) {
    stop_.request_stop();
  }
}

void TurnTaker::await_start(Seconds patience) { await_request(std::min(patience, timeout_)); }

void TurnTaker::give_turn(int answer) {
  const auto started = std::chrono::steady_clock::now();
  send(answer);
  await_request(timeout_ - (held_ - held_before_row_));
  held_ += std::chrono::steady_clock::now() - started;
  if (request_.kind == TurnRequest::Kind::done) {
    held_before_row_ = held_;
  }
}

void TurnTaker::release() { send(1); }

CommandResult TurnTaker::await_end() {
  if (ending_.wait_for(timeout_) != std::future_status::ready) {
    stop_.request_stop();
  }
  CommandResult result = ending_.get();
  result.elapsed = result.ending == Ending::timed_out ? timeout_ : held_;
  return result;
}

}  // namespace gpugate::measure
