#include "measure/run/scheduler.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <ranges>
#include <set>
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

// Pairs that are started together, and run one after the other.
class Wave {
 public:
  // Takes as many benchmarks off `left` as one process of each side can run.
  Wave(const TurnPlan& plan, std::array<std::vector<std::string>, 2>& left, int count,
       std::mt19937& random)
      : plan_(plan), folder_(plan.settings.scratch), pairs_(count) {
    const auto wanted = left;
    for (Pair& pair : pairs_) {
      const std::string id = fmt::format("{:08x}{:08x}", random(), random());
      const auto seat = static_cast<unsigned>(random());
      const std::size_t first = random() % 2;
      for (const std::size_t side : {first, 1 - first}) {
        if (left.at(side) = wanted.at(side); !left.at(side).empty()) {
          pair.at(side) = start(side, left.at(side), id, seat);
        }
      }
    }
  }

  // Why not every process got ready, if one did not.
  std::optional<std::string> await_start() {
    // A process that waits for a lock or a port that its sibling holds will never start.
    const auto deadline = TurnClock::now() + std::chrono::minutes(1);
    for (Pair& pair : pairs_) {
      for (std::size_t side = 0; side < pair.size(); ++side) {
        if (auto& member = pair.at(side)) {
          member->process->await_start(deadline - TurnClock::now());
          if (member->process->request().kind != TurnRequest::Kind::ready) {
            return ending_sentence(plan_.sides.at(side).program->program,
                                   member->process->await_end());
          }
        }
      }
    }
    return std::nullopt;
  }

  // Returns how many pairs ran to their end. It stops at the first that does not, or that lacks
  // room, and where `goes_on` says no to that many and the time of the last.
  int run(SampleBudget& budget, std::mt19937& random,
          const std::function<bool(int, Seconds)>& goes_on, std::vector<TurnResult>& results,
          std::set<std::string>& crowded) {
    int whole = 0;
    for (Pair& pair : pairs_) {
      const auto started = TurnClock::now();
      PairEnding ending = take_turns(pair, processes_, budget, random);
      if (ending.gone) {
        end_early(*ending.gone, *pair.at(*ending.gone), ending.crowded, results);
      }
      if (ending.gone || !ending.crowded.empty()) {
        crowded.merge(ending.crowded);
        break;
      }
      budget.end_pair(TurnClock::now() - started);
      plan_.after_pair(TurnClock::now() - started);
      if (!goes_on(++whole, TurnClock::now() - started)) {
        break;
      }
    }
    pairs_.resize(whole);
    collect(results);
    return whole;
  }

 private:
  PairMember start(std::size_t side, std::vector<std::string>& benchmarks, const std::string& id,
                   unsigned seat) {
    const TurnSide& own = plan_.sides.at(side);
    LaunchSettings settings = plan_.settings;
    settings.scratch = folder_.path() / std::to_string(++processes_);
    settings.in_turns = true;
    std::filesystem::create_directory(settings.scratch);
    auto [request, command] = next_invocation(*own.suite, *own.program, benchmarks, settings);
    PairMember member{.request = std::move(request), .record = {id}};
    const std::set taken(member.request.benchmarks.begin(), member.request.benchmarks.end());
    for (const SuiteRow& row : own.program->rows) {
      if (taken.contains(row.benchmark)) {
        member.names.push_back(name_after_renames(row.name, plan_.renames));
      }
    }
    member.process = std::make_unique<TurnTaker>(std::move(command), settings.scratch, seat);
    return member;
  }

  void end_early(std::size_t side, PairMember& member, std::set<std::string>& crowded,
                 std::vector<TurnResult>& results) {
    const CommandResult ending = member.process->await_end();
    if (lacked_room(last_lines(ending.err, 3)) && member.rows_done < member.names.size()) {
      crowded.insert(member.names[member.rows_done]);
      return;
    }

    const TurnSide& own = plan_.sides.at(side);
    Ended ended = take_result(*own.suite, *own.program, member.request, ending);
    // A whole result from a process that left the turns cannot be explained, so they end here.
    own.program->takes_turns = !ended.is_sound;
    if (!ended.is_sound) {
      results.push_back({side, std::move(ended.result)});
    }
  }

  // Leaving takes work on the card too, so all leave together.
  void collect(std::vector<TurnResult>& results) {
    for (auto& member : pairs_ | std::views::join) {
      if (member) {
        member->process->release();
      }
    }
    std::array<bool, 2> has_failed{};
    for (Pair& pair : pairs_) {
      for (std::size_t side = 0; side < pair.size(); ++side) {
        if (auto& member = pair.at(side); member && !has_failed.at(side)) {
          const TurnSide& own = plan_.sides.at(side);
          CommandResult ending = member->process->await_end();
          ending.elapsed += ending.ok() ? own.program->start_up : Seconds{};
          Ended ended = take_result(*own.suite, *own.program, member->request, ending);
          has_failed.at(side) = !ended.is_sound;
          results.push_back({side, std::move(ended.result), std::move(member->record)});
        }
      }
    }
  }

  const TurnPlan& plan_;
  TemporaryFolder folder_;
  int processes_ = 0;
  std::vector<Pair> pairs_;
};

std::array<std::vector<std::string>, 2> benchmarks_in_turns(const TurnPlan& plan) {
  const auto of = [](const TurnSide& side) {
    return benchmarks_to_run(*side.program, where_alone_is(false, *side.program, side.wanted));
  };
  return {of(plan.sides[0]), of(plan.sides[1])};
}

void mark_alone(const TurnPlan& plan, const std::set<std::string>& names) {
  for (const TurnSide& side : plan.sides) {
    for (SuiteRow& row : side.program->rows) {
      row.alone |= names.contains(name_after_renames(row.name, plan.renames));
    }
  }
}

}  // namespace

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

TurnResults measure_in_turns(const TurnPlan& plan, Progress& progress, Reasons& notes) {
  const auto deadline = TurnClock::now() + plan.time;
  const auto& [base, head] = plan.sides;
  std::mt19937 random{std::random_device{}()};
  std::vector<TurnResult> results;
  std::set<std::string> crowded;
  int pairs = plan.pairs;
  for (int done = 0; done < pairs && base.program->takes_turns && head.program->takes_turns;) {
    auto left = benchmarks_in_turns(plan);
    if (left[0].empty() && left[1].empty()) {
      break;
    }
    int count = std::min(plan.pairs_at_once, pairs - done);
    int whole = count;
    Seconds starting{};
    const auto goes_on = [&](int so_far, Seconds last_pair) {
      progress.step();
      // The rows that a cut leaves undecided, about half, take their pairs after all, and have to
      // start their processes again.
      const bool saves_time = last_pair * (pairs - plan.cut_after) / 2 > starting;
      if (done + so_far == plan.cut_after && TurnClock::now() > deadline && saves_time) {
        pairs = plan.cut_after;
        count = so_far;
      }
      return so_far < count;
    };
    while (whole == count && !(left[0].empty() && left[1].empty())) {
      const std::size_t rows = std::max(left[0].size(), left[1].size());
      const auto started = TurnClock::now();
      Wave wave(plan, left, count, random);
      if (const auto problem = wave.await_start()) {
        head.program->takes_turns = false;
        add_once(notes, plain(fmt::format(
                            "{} ran in alternating processes, which is less precise than taking "
                            "turns, because its processes could not start side by side: {}",
                            head.program->label, *problem)));
        return {std::move(results), plan.pairs};
      }
      starting = TurnClock::now() - started;
      progress.leave_out(TurnClock::now() - started);
      SampleBudget budget(deadline - TurnClock::now(), pairs - done, rows);
      whole = wave.run(budget, random, goes_on, results, crowded);
    }
    mark_alone(plan, crowded);
    done += whole;
  }
  if (!crowded.empty()) {
    notes.push_back(
        plain(fmt::format("{} ran in alternating processes, which is less precise than taking "
                          "turns, because the card or the host had no room for two set-ups at once",
                          list_text(crowded, 3))));
  }
  return {std::move(results), pairs};
}

}  // namespace gpugate::measure
