#include "measure/run/pair.hpp"

#include <gmock/gmock.h>

#include "support/files.hpp"

namespace gpugate::measure {
namespace {

// Has one row, and reports the seconds in $1 after each turn.
constexpr const char* script = R"(
exec >"$GPUGATE_TURNS.requests" <"$GPUGATE_TURNS.answers"
ask() { printf '%s\t%s\trow\n' "$1" "$2"; read -r answer core; }
ask ready; ask sample
while [ "$answer" != 0 ]; do ask sample "$1"; done
ask done; ask end
)";

PairMember member_in(const TemporaryFolder& folder, const std::string& seconds) {
  PairMember member{
      .rows_left = {{"row", "row"}},
      .process = std::make_unique<TurnTaker>(
          Command{.argv = {"sh", "-c", script, "sh", seconds}, .timeout = Seconds{60}},
          folder.path(), 0)};
  member.process->await_start(Seconds{60});
  return member;
}

TEST(Pair, GivesBothSidesAsManySamplesWhereOneTakesTenInATurn) {
  const TemporaryFolder base;
  const TemporaryFolder head;
  Pair pair{.members = {member_in(base, "1 1 1 1 1 1 1 1 1 1 "), member_in(head, "2 ")}};
  SampleBudget budget(Seconds{600}, 1, 1);
  std::mt19937 random(1);
  EXPECT_EQ(take_turns(pair, 2, budget, random).gone, std::nullopt);
  std::vector<std::vector<double>> samples;
  for (auto& member : pair.members) {
    samples.push_back(member ? member->record.sample_seconds["row"] : std::vector<double>{});
  }
  EXPECT_THAT(samples, testing::ElementsAre(std::vector(150, 1.0), std::vector(150, 2.0)));
}

}  // namespace
}  // namespace gpugate::measure
