#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>

// How a benchmark process takes turns with others on one card.
//
// Where `turns_variable` is "list", a program that speaks this protocol lists `turns_mark` among
// its benchmarks. To measure, the gate sets the variable to PATH, the common prefix of two named
// pipes. The process writes a `Request` to PATH.requests, and does nothing until it has read an
// `Answer` from PATH.answers. From then until its next request, the card is its own.
namespace gpugate::protocol {

inline constexpr const char* turns_variable = "GPUGATE_TURNS";

// Any change to the protocol changes its number. A program with another one runs whole processes.
inline constexpr std::string_view turns_mark = "gpugate/control/turns/2";

// A row's samples are split into this many repetitions, so it gets at least as many.
inline constexpr std::size_t repetitions = 5;

struct Request {
  enum class Kind : std::uint8_t {
    ready,   // it has started, and would set up its first row
    sample,  // a harness row would take samples; the detail is the seconds of its last turn's
    run,     // a plain row would start a timed run
    done,    // `row` has ended; the detail says why it has no time, if it has none
    end,     // it would write its results and exit
    gone,    // never sent: it has crashed, hung or exited
  };
  Kind kind = Kind::gone;
  std::string row;  // as the program lists it
  std::string detail;
};

inline constexpr std::array<std::string_view, 5> request_words{"ready", "sample", "run", "done",
                                                               "end"};

// The word, the detail and the row, with tabs between.
inline std::string line_of(Request request) {
  constexpr std::size_t longest_detail = 1000;
  request.detail.resize(std::min(request.detail.size(), longest_detail));
  std::ranges::replace_if(
      request.detail, [](char one) { return one == '\n' || one == '\t'; }, ' ');
  std::ranges::replace(request.row, '\n', ' ');
  return std::string(request_words.at(static_cast<std::size_t>(request.kind))) + '\t' +
         request.detail + '\t' + request.row + '\n';
}

// `line` lacks its line break. One that is no request reads as `gone`.
inline Request request_in(std::string_view line) {
  const std::size_t first = line.find('\t');
  const std::size_t second = line.find('\t', first + 1);
  if (second == line.npos) {
    return {};
  }
  const auto kind = std::ranges::find(request_words, line.substr(0, first)) - request_words.begin();
  return {static_cast<Request::Kind>(kind), std::string(line.substr(second + 1)),
          std::string(line.substr(first + 1, second - first - 1))};
}

struct Answer {
  int processes = 0;  // how many of the gate's are alive, or 0 to refuse a sample
  unsigned core = 0;  // picks the CPU core on which both sides of a pair start their turns
};

inline std::string line_of(Answer answer) {
  return std::to_string(answer.processes) + ' ' + std::to_string(answer.core) + '\n';
}

inline std::istream& operator>>(std::istream& lines, Answer& answer) {
  return lines >> answer.processes >> answer.core;
}

}  // namespace gpugate::protocol
