#include "measure/run/pair.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <chrono>
#include <ranges>
#include <span>
#include <utility>

#include "support/text.hpp"

namespace gpugate::measure {
namespace {

using Kind = TurnRequest::Kind;

bool waits_for(const PairMember* member, Kind kind) {
  return member->process->request().kind == kind;
}

bool has_rows_left(const std::optional<PairMember>& member) {
  return member && member->rows_done < member->names.size() && !waits_for(&*member, Kind::end);
}

// The members that run the next row. One that only one side has, or has there, runs by itself.
std::vector<PairMember*> members_of_next_row(Pair& pair) {
  auto& [base, head] = pair;
  if (!has_rows_left(base) || !has_rows_left(head)) {
    auto& member = has_rows_left(base) ? base : head;
    return has_rows_left(member) ? std::vector{&*member} : std::vector<PairMember*>{};
  }
  const auto coming = std::span(head->names).subspan(head->rows_done);
  const auto same = std::ranges::find(coming, base->names[base->rows_done]);
  if (same == coming.begin()) {
    return {&*base, &*head};
  }
  return {same == coming.end() ? &*base : &*head};
}

// Returns false where a member is gone.
bool run_row(std::vector<PairMember*> members, int processes, SampleBudget& budget,
             std::mt19937& random) {
  const PairMember* const first = members.front();
  const std::string name =
      first->rows_done < first->names.size() ? first->names[first->rows_done] : "";
  std::array<std::vector<double>, 2> samples;
  std::ranges::shuffle(members, random);
  for (PairMember* member : members) {
    member->process->give_turn(processes);  // for its set-up
    if (waits_for(member, Kind::gone)) {
      return false;
    }
  }
  const auto started = std::chrono::steady_clock::now();
  const auto is_timing = [](const PairMember* one) {
    return waits_for(one, Kind::sample) || waits_for(one, Kind::run);
  };
  for (bool enough = false; std::ranges::any_of(members, is_timing);) {
    enough = enough || budget.has_enough(name, samples[0], samples[1],
                                         std::chrono::steady_clock::now() - started);
    std::ranges::shuffle(members, random);
    for (PairMember* member : members | std::views::filter(is_timing)) {
      const bool samples_now = waits_for(member, Kind::sample) && !enough;
      member->process->give_turn(samples_now || waits_for(member, Kind::run) ? processes : 0);
      if (waits_for(member, Kind::gone)) {
        return false;
      }
      if (samples_now && waits_for(member, Kind::sample)) {
        constexpr double shortest_seconds = 1e-9;  // a time of 0 has no logarithm
        samples.at(member == first ? 0 : 1)
            .push_back(std::max(shortest_seconds,
                                parse_number(member->process->request().detail).value_or(0)));
      }
    }
  }
  for (PairMember* member : members) {
    if (auto& own = samples.at(member == first ? 0 : 1);
        !own.empty() && member->rows_done < member->names.size()) {
      member->record.sample_seconds[member->request.benchmarks.at(member->rows_done)] =
          std::move(own);
    }
    ++member->rows_done;
  }
  return true;
}

}  // namespace

bool lacked_room(std::string_view message) {
  const auto signs = {"out of memory",      "out of host memory", "bad_alloc",
                      "alloc_failed",       "allocation failed",  "MemoryAllocation",
                      "busy or unavailable"};
  return std::ranges::any_of(signs,
                             [&](const char* sign) { return boost::icontains(message, sign); });
}

PairEnding take_turns(Pair& pair, int processes, SampleBudget& budget, std::mt19937& random) {
  PairEnding ending;
  for (auto members = members_of_next_row(pair);
       !members.empty() && run_row(members, processes, budget, random);
       members = members_of_next_row(pair)) {
    for (const PairMember* member : members) {
      if (lacked_room(member->process->request().detail)) {
        ending.crowded.insert(member->names.at(member->rows_done - 1));
      }
    }
  }
  for (std::size_t side = 0; side < pair.size() && !ending.gone; ++side) {
    ending.gone = pair.at(side) && waits_for(&*pair.at(side), Kind::gone) ? std::optional(side)
                                                                          : std::nullopt;
  }
  for (std::size_t side = 0; side < pair.size() && !ending.gone; ++side) {
    auto& member = pair.at(side);
    // It runs whatever it did not list, and comes to its end.
    while (member && !waits_for(&*member, Kind::end) && !ending.gone) {
      ending.gone =
          run_row({&*member}, processes, budget, random) ? std::nullopt : std::optional(side);
    }
  }
  return ending;
}

}  // namespace gpugate::measure
