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
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/time.hpp"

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

}  // namespace

TurnTaker::TurnTaker(Command command, const std::filesystem::path& folder, unsigned core)
    : requests_(make_pipe(folder / "turns.requests")),
      answers_(make_pipe(folder / "turns.answers")),
      core_(core),
      timeout_(*std::exchange(command.timeout, std::nullopt)) {
  command.env[protocol::turns_variable] = folder / "turns";
  command.stop = stop_.get_token();
  ending_ = std::async(std::launch::async, run_command, std::move(command));
}

TurnTaker::TurnTaker(Command command)
    : whole_(std::move(command)), request_{protocol::Request::Kind::ready} {}

TurnTaker::~TurnTaker() { stop_.request_stop(); }

void TurnTaker::send(int answer) const {
  const std::string line = line_of(protocol::Answer{answer, core_});
  // If it is lost, the process times out.
  [[maybe_unused]] const auto written = write(answers_.number(), line.data(), line.size());
}

void TurnTaker::await_request(Seconds patience) {
  constexpr int between_checks_ms = 20;
  const auto deadline = AwakeClock::now() + patience;
  while (unread_.find('\n') == std::string::npos) {
    std::array<char, 4096> buffer;
    pollfd watched{requests_.number(), POLLIN};
    const auto count = poll(&watched, 1, between_checks_ms) > 0
                           ? read(watched.fd, buffer.data(), buffer.size())
                           : 0;
    if (count > 0) {
      unread_.append(buffer.data(), count);
    } else if (throw_if_interrupted(); ending_.wait_for(Seconds{}) == std::future_status::ready ||
                                       AwakeClock::now() > deadline) {
      unread_ = "\n";
    }
  }
  request_ = protocol::request_in(unread_.substr(0, unread_.find('\n')));
  unread_.erase(0, unread_.find('\n') + 1);
  if (request_.kind == protocol::Request::Kind::gone) {
    stop_.request_stop();
  }
}

void TurnTaker::await_start(Seconds patience) {
  if (!whole_) {
    await_request(std::min(patience, timeout_));
  }
}

void TurnTaker::give_turn(int answer) {
  if (whole_) {
    ending_ = std::async(std::launch::deferred, run_command, *whole_);
    ending_.wait();
    request_ = {protocol::Request::Kind::end};
    return;
  }
  const auto started = AwakeClock::now();
  send(answer);
  await_request(timeout_ - (held_ - held_before_row_));
  held_ += AwakeClock::now() - started;
  if (request_.kind == protocol::Request::Kind::done) {
    held_before_row_ = held_;
  }
}

void TurnTaker::release() {
  if (!whole_) {
    send(1);
  }
}

CommandResult TurnTaker::await_end() {
  if (whole_) {
    return ending_.get();
  }
  const auto deadline = AwakeClock::now() + timeout_;
  while (ending_.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
    if (AwakeClock::now() > deadline) {
      stop_.request_stop();
    }
  }
  CommandResult result = ending_.get();
  result.elapsed = result.ending == Ending::timed_out ? timeout_ : held_;
  return result;
}

}  // namespace gpugate::measure
