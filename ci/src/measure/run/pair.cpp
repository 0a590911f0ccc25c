#include "measure/run/pair.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <chrono>
#include <ranges>
#include <set>
#include <utility>

#include "support/text.hpp"

namespace gpugate::measure {
namespace {

using Kind = protocol::Request::Kind;

bool waits_for(const PairMember* member, Kind kind) {
  return member->process->request().kind == kind;
}

using Members = std::vector<PairMember*>;

// A row that only one side has, or has at this place, runs by itself.
Members members_of_next_row(Pair& pair) {
  Members members;
  for (auto& member : pair.members) {
    if (member && !waits_for(&*member, Kind::end)) {
      members.push_back(&*member);
    }
  }
  if (members.size() < 2 || (members[0]->rows_left.empty() && members[1]->rows_left.empty())) {
    return members;
  }
  const auto& base = members[0]->rows_left;
  const auto& head = members[1]->rows_left;
  const auto same =
      base.empty() ? head.end() : std::ranges::find(head, base.front().name, &RowToRun::name);
  if (same != head.end() && same == head.begin()) {
    return members;
  }
  return {members.at(same == head.end() && !base.empty() ? 0 : 1)};
}

// The process says which row it has run, since it need not keep to the order that it listed.
void end_row(PairMember& member, std::vector<double> samples, PairEnding& ending) {
  const protocol::Request& said = member.process->request();
  auto& left = member.rows_left;
  if (said.kind != Kind::done || left.empty()) {
    return;
  }
  auto row = std::ranges::find(left, said.row, &RowToRun::benchmark);
  row = row == left.end() ? left.begin() : row;
  if (!samples.empty()) {
    member.record.sample_seconds[row->benchmark] = std::move(samples);
  }
  if (lacked_memory(said.detail)) {
    ending.crowded.insert(row->name);
  }
  left.erase(row);
}

// Returns how many there were.
std::size_t add_samples(const std::string& reported, std::vector<double>& samples) {
  constexpr double shortest_seconds = 1e-9;  // a time of 0 has no logarithm
  const std::vector<std::string> words = split_at(' ', reported);
  for (const std::string& word : words) {
    samples.push_back(std::max(shortest_seconds, parse_number(word).value_or(0)));
  }
  return words.size();
}

// `members` set up in their order. Returns early where one is gone.
void run_row(const Members& members, int processes, SampleBudget& budget, std::mt19937& random,
             PairEnding& ending) {
  const PairMember& first = *members.front();
  const std::string name = first.rows_left.empty() ? "" : first.rows_left.front().name;
  for (PairMember* member : members) {
    member->process->give_turn(processes);
    if (waits_for(member, Kind::gone)) {
      return;
    }
  }
  std::array<std::vector<double>, 2> samples;  // the base's first, where there are two
  const auto samples_of = [&](const PairMember* member) -> std::vector<double>& {
    return samples.at(member == std::ranges::min(members) ? 0 : 1);
  };
  const auto is_timing = [](const PairMember* one) {
    return waits_for(one, Kind::sample) || waits_for(one, Kind::run);
  };
  const auto started = std::chrono::steady_clock::now();
  Members order = members;
  std::size_t in_a_turn = 1;
  for (bool enough = false; std::ranges::any_of(members, is_timing);) {
    // A turn may give several samples, and one side more than the other. That one then waits.
    std::set<std::size_t> counts;
    for (const PairMember* member : members) {
      if (waits_for(member, Kind::sample)) {
        counts.insert(samples_of(member).size());
      }
    }
    enough = enough ||
             (counts.size() < 2 && budget.has_enough(name, samples[0], samples[1], in_a_turn,
                                                     std::chrono::steady_clock::now() - started));
    std::ranges::shuffle(order, random);
    for (PairMember* member : order | std::views::filter(is_timing)) {
      const bool samples_now = waits_for(member, Kind::sample) &&
                               (!enough || samples_of(member).size() < protocol::repetitions);
      if (samples_now && samples_of(member).size() > *counts.begin()) {
        continue;
      }
      member->process->give_turn(samples_now || waits_for(member, Kind::run) ? processes : 0);
      if (waits_for(member, Kind::gone)) {
        return;
      }
      if (samples_now && waits_for(member, Kind::sample)) {
        in_a_turn =
            std::max(in_a_turn, add_samples(member->process->request().detail, samples_of(member)));
      }
    }
  }
  for (PairMember* member : members) {
    end_row(*member, std::move(samples_of(member)), ending);
  }
}

}  // namespace

bool lacked_memory(std::string_view message) {
  const auto signs = {"out of memory",      "out of host memory", "bad_alloc",
                      "alloc_failed",       "allocation failed",  "MemoryAllocation",
                      "busy or unavailable"};
  return std::ranges::any_of(signs,
                             [&](const char* sign) { return boost::icontains(message, sign); });
}

PairEnding take_turns(Pair& pair, int processes, SampleBudget& budget, std::mt19937& random) {
  PairEnding ending;
  for (std::size_t first = pair.first; !ending.gone; first = 1 - first) {
    Members members = members_of_next_row(pair);
    if (members.empty()) {
      break;
    }
    if (first == 1) {
      std::ranges::reverse(members);
    }
    run_row(members, processes, budget, random, ending);
    for (const std::size_t side : {0U, 1U}) {
      if (auto& member = pair.members.at(side); member && waits_for(&*member, Kind::gone)) {
        ending.gone = side;
      }
    }
  }
  return ending;
}

}  // namespace gpugate::measure
