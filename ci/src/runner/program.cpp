#include "runner/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>
#include <sstream>

#include "model/results.hpp"
#include "storage/text.hpp"

namespace gpugate {
namespace {

std::vector<std::string> listed_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.ends_with('\r')) {
      line.pop_back();
    }
    if (!line.empty() && !line.starts_with(control_name)) {
      lines.push_back(line);
    }
  }
  return lines;
}

std::string without_digits(std::string line) {
  std::erase_if(line, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return line;
}

bool has_space(const std::string& line) { return line.find(' ') != std::string::npos; }

bool may_be_chatter(const std::string& line) {
  return has_space(line) || line.find('/') == std::string::npos;
}

// What a program prints when no benchmark matches is its own chatter, with a time in it perhaps.
void drop_chatter(std::vector<std::string>& lines, Command command) {
  command.argv.emplace_back("--benchmark_filter=^$");
  const auto unfiltered = listed_lines(run_command(command).out);
  const bool obeys_filter = unfiltered.size() < lines.size();
  std::set<std::string> chatter;
  for (const auto& line : unfiltered) {
    if (obeys_filter || has_space(line)) {
      chatter.insert(has_space(line) ? without_digits(line) : line);
    }
  }
  std::erase_if(lines, [&](const std::string& line) {
    return chatter.contains(has_space(line) ? without_digits(line) : line);
  });
}

}  // namespace

std::filesystem::path file_of(const Program& program) {
  const auto place_of = [&](const std::string& word) {
    return (program.cwd / word).lexically_normal();
  };
  const auto& first = program.argv.front();
  const bool is_path = first.find('/') != std::string::npos;
  // A tool of the system, such as /usr/bin/taskset, only starts the program.
  const bool is_tool = first.starts_with("/usr/bin/") || first.starts_with("/bin/");
  if (is_path && !is_tool) {
    return place_of(first);
  }
  for (const auto& word : program.argv | std::views::drop(is_tool ? 1 : 0)) {
    if (std::error_code ignored; std::filesystem::is_regular_file(place_of(word), ignored)) {
      return place_of(word);
    }
  }
  return find_program(first).value_or(first);
}

Command command_of(const Program& program, Seconds timeout) {
  Command command{.argv = program.argv,
                  .env = program.env,
                  .unset_env = {"GPUGATE_EVIDENCE", "GPUGATE_COMMIT"},
                  .cwd = program.cwd,
                  .timeout = timeout};
  auto& first = command.argv.front();
  if (first.find('/') == std::string::npos && find_program(program.cwd / first)) {
    first = "./" + first;
  }
  return command;
}

bool sets_flag(const Program& program, const std::string& flag) {
  std::string variable = flag;
  std::ranges::transform(variable, variable.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  return program.env.contains(variable) || environment_value(variable) ||
         std::ranges::any_of(program.argv, [&](const std::string& word) {
           return word.find("--" + flag + '=') != std::string::npos;
         });
}

std::string ending_sentence(const Program& program, const CommandResult& result) {
  constexpr std::size_t longest_quote = 300;
  const bool started = result.ending != Ending::not_started;
  auto sentence =
      fmt::format("{} {}", started ? file_of(program).filename().string() : program.argv.front(),
                  describe_ending(result));
  // Google Benchmark's own preamble goes to stderr too, and explains nothing.
  const std::string last = last_lines(result.err, 1);
  if (!last.empty() && !last.starts_with("***WARNING***") && !last.starts_with("Load Average") &&
      result.ending != Ending::timed_out) {
    sentence += ": " + decode_text(last.substr(0, longest_quote));
  }
  return sentence;
}

Listing list_benchmarks(const Program& program, Seconds timeout) {
  constexpr std::size_t longest_listing_bytes = std::size_t{64} << 20;
  Command command = command_of(program, timeout);
  command.argv.emplace_back("--benchmark_list_tests=true");
  command.kept_bytes = longest_listing_bytes;
  const auto result = run_command(command);
  if (!result.ok()) {
    return {.problem = ending_sentence(program, result)};
  }
  Listing listing{.benchmarks = listed_lines(result.out), .elapsed = result.elapsed};
  if (std::ranges::any_of(listing.benchmarks, may_be_chatter)) {
    drop_chatter(listing.benchmarks, command);
  }
  if (listing.benchmarks.empty()) {
    listing.problem = fmt::format("{} lists no benchmark under --benchmark_list_tests",
                                  file_of(program).filename().string());
  }
  return listing;
}

}  // namespace gpugate
