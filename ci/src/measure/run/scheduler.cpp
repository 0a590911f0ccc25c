#include "measure/run/scheduler.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "measure/run/pair.hpp"
#include "measure/run/sample_budget.hpp"
#include "measure/run/turn_taker.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"

namespace gpugate::measure {
namespace {

using TurnClock = std::chrono::steady_clock;
using RowsLeft = std::array<std::vector<std::string>, 2>;  // each side's benchmarks

// Pairs that are started together, and run one after the other.
class Wave {
 public:
  // Takes as many benchmarks off `left` as one process of each side can run. The pairs start as
  // head, base, base, head, so that steady drift cancels; `done` have gone before.
  Wave(const Schedule& schedule, RowsLeft& left, int done, int count, std::mt19937& random)
      : schedule_(schedule), folder_(schedule.settings.scratch), pairs_(count) {
    const RowsLeft wanted = left;
    for (Pair& pair : pairs_) {
      LaunchSettings settings = schedule.settings;
      settings.pair = fmt::format("{:08x}{:08x}", random(), random());
      settings.pair_number = ++done;
      settings.is_first_pair = &pair == pairs_.data();
      const auto core = static_cast<unsigned>(random());
      pair.first = done % 2;
      for (const std::size_t side : {pair.first, 1 - pair.first}) {
        if (left.at(side) = wanted.at(side); !left.at(side).empty()) {
          pair.members.at(side) = start(schedule.sides.at(side), left.at(side), settings, core);
        }
      }
    }
  }

  // Why not every process got ready, if one did not.
  std::optional<std::string> await_start() {
    // A process that waits for a lock or a port that its sibling holds will never start.
    const auto deadline = AwakeClock::now() + std::chrono::minutes(1);
    for (Pair& pair : pairs_) {
      for (const std::size_t side : {0U, 1U}) {
        if (auto& member = pair.members.at(side)) {
          member->process->await_start(deadline - AwakeClock::now());
          if (member->process->request().kind != protocol::Request::Kind::ready) {
            return ending_sentence(schedule_.sides.at(side).program->program,
                                   member->process->await_end());
          }
        }
      }
    }
    return std::nullopt;
  }

  // Returns how many pairs ran to a sound end. It stops at the first that does not, or that lacks
  // memory. After each pair it asks `goes_on`, with the pairs so far and the last one's time.
  int run(SampleBudget& budget, std::mt19937& random,
          const std::function<bool(int, Seconds)>& goes_on, std::set<std::string>& crowded) {
    int ended = 0;
    for (Pair& pair : pairs_) {
      const auto started = TurnClock::now();
      PairEnding ending = take_turns(pair, processes_, budget, random);
      if (ending.gone) {
        end_early(*ending.gone, *pair.members.at(*ending.gone), ending.crowded);
      }
      if (ending.gone || !ending.crowded.empty()) {
        crowded.merge(ending.crowded);
        break;
      }
      budget.end_pair(TurnClock::now() - started);
      if (!goes_on(++ended, TurnClock::now() - started)) {
        break;
      }
    }
    pairs_.resize(ended);
    const int sound = collect();
    pairs_.clear();
    schedule_.keep(std::move(results_));
    return sound;
  }

 private:
  PairMember start(const ScheduledSide& own, std::vector<std::string>& benchmarks,
                   LaunchSettings settings, unsigned core) {
    settings.scratch = folder_.path() / std::to_string(++processes_);
    std::filesystem::create_directory(settings.scratch);
    auto [request, command] = next_invocation(*own.suite, *own.program, benchmarks, settings);
    if (!settings.in_turns) {
      return {.request = std::move(request),
              .process = std::make_unique<TurnTaker>(std::move(command))};
    }
    PairMember member{
        .request = std::move(request),
        .process = std::make_unique<TurnTaker>(std::move(command), settings.scratch, core),
        .record = {settings.pair}};
    const std::set taken(member.request.benchmarks.begin(), member.request.benchmarks.end());
    for (const SuiteRow& row : own.program->rows) {
      if (taken.contains(row.benchmark)) {
        member.rows_left.push_back(
            {row.benchmark, name_after_renames(row.name, schedule_.renames)});
      }
    }
    return member;
  }

  void end_early(std::size_t side, PairMember& member, std::set<std::string>& crowded) {
    const CommandResult ending = member.process->await_end();
    if (lacked_memory(last_lines(ending.err, 3)) && !member.rows_left.empty()) {
      crowded.insert(member.rows_left.front().name);
      return;
    }
    const ScheduledSide& own = schedule_.sides.at(side);
    Ended ended = take_result(*own.suite, *own.program, member.request, ending);
    // A whole result from a process that left the turns cannot be explained, so they end here.
    own.program->takes_turns = !ended.is_sound;
    if (!ended.is_sound) {
      results_.push_back({side, std::move(ended.result)});
    }
  }

  // Of a pair in which a process failed, only the failure is kept, and no later pair.
  int collect() {
    for (Pair& pair : pairs_) {  // leaving takes work on the card too, so all leave together
      for (auto& member : pair.members) {
        if (member) {
          member->process->release();
        }
      }
    }
    int sound = 0;
    for (Pair& pair : pairs_) {
      std::array<std::vector<ProcessResult>, 2> by_soundness;
      for (const std::size_t side : {pair.first, 1 - pair.first}) {
        if (auto& member = pair.members.at(side)) {
          const ScheduledSide& own = schedule_.sides.at(side);
          CommandResult ending = member->process->await_end();
          ending.elapsed +=
              ending.ok() && member->request.in_turns ? own.program->start_up : Seconds{};
          Ended ended = take_result(*own.suite, *own.program, member->request, ending);
          by_soundness.at(ended.is_sound)
              .push_back({side, std::move(ended.result), std::move(member->record)});
        }
      }
      const bool is_sound = by_soundness[0].empty();
      std::ranges::move(by_soundness.at(is_sound), std::back_inserter(results_));
      if (!is_sound) {
        break;
      }
      ++sound;
    }
    return sound;
  }

  const Schedule& schedule_;
  TemporaryFolder folder_;
  int processes_ = 0;
  std::vector<Pair> pairs_;
  std::vector<ProcessResult> results_;
};

// The rows that run in the schedule's way: turn by turn, or in whole processes.
RowsLeft rows_to_run(const Schedule& schedule) {
  const bool can = takes_turns(schedule);
  const auto of = [&](const ScheduledSide& side) {
    return side.program == nullptr
               ? std::vector<std::string>{}
               : benchmarks_to_run(*side.program, [&](const SuiteRow& row) {
                   return (!side.wanted || side.wanted(row.name)) &&
                          (can && !row.runs_whole) == schedule.settings.in_turns;
                 });
  };
  return {of(schedule.sides[0]), of(schedule.sides[1])};
}

}  // namespace

bool takes_turns(const Schedule& schedule) {
  return std::ranges::all_of(schedule.sides, [](const ScheduledSide& side) {
    return side.program != nullptr && side.program->takes_turns;
  });
}

int pairs_that_fit(const Host& host) {
  // A context takes about half a gibibyte, so the waiting ones take a seventh of the card.
  constexpr double card_mebibytes_a_pair = 7000;
  constexpr double host_mebibytes_a_pair = 4000;
  constexpr double most_pairs = 12;
  const double host_mebibytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                static_cast<double>(sysconf(_SC_PAGESIZE)) / mebibyte;
  const double by_card =
      host.card
          ? std::strtod(host.card->fingerprint.gpu_memory.c_str(), nullptr) / card_mebibytes_a_pair
          : most_pairs;
  // The card's memory is the whole board's, of which a MIG instance may have an eighth.
  const bool is_slice = host.card && host.card->fingerprint.mig != "off";
  return static_cast<int>(std::clamp(
      std::min(is_slice ? 1 : by_card, host_mebibytes / host_mebibytes_a_pair), 1.0, most_pairs));
}

int run_pairs(const Schedule& schedule, Reasons& notes) {
  const auto deadline = TurnClock::now() + schedule.time;
  constexpr const char* less_precise =
      "ran in alternating processes, which is less precise than taking turns, because";
  std::mt19937 random{std::random_device{}()};
  std::set<std::string> crowded;
  int pairs = schedule.pairs;
  for (int done = 0; done < pairs;) {
    RowsLeft left = rows_to_run(schedule);
    // One process shows what the base has, where the head has nothing to compare with it.
    if (left[1].empty() && (left[0].empty() || done > 0)) {
      break;
    }
    int count = std::min(schedule.pairs_at_once, pairs - done);
    int sound = count;
    Seconds starting{};
    const auto goes_on = [&](int so_far, Seconds last_pair) {
      schedule.after_pair(last_pair, so_far == 1 ? starting : Seconds{});
      // The rows that a cut leaves undecided, about half, take their pairs after all, and have to
      // start their processes again.
      const bool saves_time = last_pair * (pairs - schedule.cut_after) / 2 > starting;
      if (done + so_far == schedule.cut_after && TurnClock::now() > deadline && saves_time) {
        pairs = schedule.cut_after;
        count = so_far;
      }
      return so_far < count;
    };
    while (sound == count && !(left[0].empty() && left[1].empty())) {
      const std::size_t rows = std::max(left[0].size(), left[1].size());
      const auto started = TurnClock::now();
      Wave wave(schedule, left, schedule.earlier_pairs + done, count, random);
      if (const auto problem = wave.await_start()) {
        SuiteProgram& program = *schedule.sides[1].program;
        program.takes_turns = false;
        add_once(notes, plain(fmt::format("{} {} its processes could not start side by side: {}",
                                          program.label, less_precise, *problem)));
        return schedule.pairs;
      }
      starting = TurnClock::now() - started;
      SampleBudget budget(deadline - TurnClock::now(), pairs - done, rows);
      sound = wave.run(budget, random, goes_on, crowded);
    }
    for (const ScheduledSide& side : schedule.sides) {
      for (SuiteRow& row : crowded.empty() ? std::span<SuiteRow>() : side.program->rows) {
        row.runs_whole |= crowded.contains(name_after_renames(row.name, schedule.renames));
      }
    }
    done += sound;
  }
  if (!crowded.empty()) {
    notes.push_back(
        plain(fmt::format("{} {} the GPU or the host had no room for two set-ups at once",
                          list_text(crowded, 3), less_precise)));
  }
  return pairs;
}

}  // namespace gpugate::measure
