// A program that logs all that it does, so that a test can see who worked when. Its variables:
// TURN_LOG, the log; SIDE, a word for it; FAULT, what goes wrong in the row `second`; ONLY_ONE, a
// file that only one process can hold; SLOW, which makes the row `plain` take 3% longer;
// WITHOUT, a row to leave out; SHORT_WORK, the length of a loop of about a microsecond;
// LONG_SET_UP, which makes each set-up take 0.7 s; LONG_PLAIN, which makes each run of `plain` take
// 50 ms; LONG_START, which makes a process take 2 s to start.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <new>
#include <string>

#include "gpugate/harness.hpp"

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void log(const std::string& event) {
  static std::ofstream file(variable("TURN_LOG"), std::ios::app);
  file << getpid() << ' ' << variable("SIDE") << ' ' << event << std::endl;
}

void step(const std::string& event) {
  log("begin " + event);
  usleep(200);
  log("end " + event);
}

// Stands for memory that two set-ups cannot share.
class Room {
 public:
  explicit Room(const std::string& file)
      : file_(open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)) {}
  ~Room() { close(file_); }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  [[nodiscard]] bool take() const { return flock(file_, LOCK_EX | LOCK_NB) == 0; }

 private:
  int file_;
};

void plain(benchmark::State& state) {
  step("plain run");
  usleep(variable("LONG_PLAIN").empty() ? 0 : 50'000);
  while (state.KeepRunning()) {
    state.SetIterationTime(variable("SLOW").empty() ? 0.01 : 0.0103);
  }
}

void time_steps(gpugate::Bench& bench, const std::string& name) {
  const std::string fault = name == "second" ? variable("FAULT") : "";
  const Room room(variable("TURN_LOG") + ".room");
  if (fault == "large" && !room.take()) {
    throw std::bad_alloc();
  }
  step(name + " set-up");
  usleep(variable("LONG_SET_UP").empty() ? 0 : 700'000);
  int runs = 0;
  bench.measure_cpu([&] {
    if (++runs == 9 && (fault == "crash" || fault == "hang")) {
      std::raise(fault == "crash" ? SIGKILL : SIGSTOP);
    }
    step(name + " work");
  });
  step(name + " check");
  bench.check(fault != "wrong");
}

const bool registered = [] {
  static const Room only_one(variable("ONLY_ONE"));
  if (!variable("ONLY_ONE").empty() && !only_one.take()) {
    std::_Exit(7);
  }
  sleep(variable("LONG_START").empty() ? 0 : 2);
#ifndef PLAIN_MAIN
  for (const std::string name : {"first", "second", "third"}) {
    if (name != variable("WITHOUT")) {
      gpugate::add_benchmark(name, {}, [name](gpugate::Bench& bench) { time_steps(bench, name); });
    }
  }
  if (const std::string length = variable("SHORT_WORK"); !length.empty()) {
    gpugate::add_benchmark("short", {}, [count = std::stoi(length)](gpugate::Bench& bench) {
      bench.measure_cpu([&] {
        for (int turn = 0; turn < count; ++turn) {
          gpugate::keep(turn);
        }
      });
      bench.check(true);
    });
  }
#else
  static_cast<void>(time_steps);
#endif
  benchmark::RegisterBenchmark("plain", plain)->UseManualTime();
  return true;
}();

}  // namespace

#ifdef PLAIN_MAIN
BENCHMARK_MAIN();
#endif
