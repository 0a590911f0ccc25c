#include <gmock/gmock.h>

#include <deque>
#include <string>
#include <vector>

#include "explain/cause.hpp"

namespace gpugate::explain {
namespace {

class Tuning : public testing::Test {
 protected:
  std::vector<const Row*> chosen(const std::vector<std::string>& configurations) {
    std::vector<const Row*> processes;
    processes.reserve(configurations.size());
    for (const std::string& one : configurations) {
      processes.push_back(&rows_.emplace_back(Row{.tags = {{"gpugate_tuned:add", one}}}));
    }
    return processes;
  }

 private:
  std::deque<Row> rows_;
};

TEST_F(Tuning, NamesTheSettingsThatDiffer) {
  EXPECT_THAT(tuning_differences(chosen({"BLOCK:1024,num_warps:4"}),
                                 chosen({"BLOCK:64,num_warps:4", "BLOCK:1024,num_warps:4",
                                         "BLOCK:64,num_warps:4"})),
              testing::ElementsAre(testing::Field(
                  &Cause::text, "add is tuned differently: BLOCK=64 in place of BLOCK=1024")));
}

TEST_F(Tuning, AChoiceOfAFewProcessesIsNoCause) {
  EXPECT_THAT(tuning_differences(chosen({"B:1", "B:1"}), chosen({"B:2", "B:1", "B:1"})),
              testing::IsEmpty());
  EXPECT_THAT(tuning_differences(chosen({"B:1", "B:1"}), chosen({"B:2", "B:3"})),
              testing::IsEmpty());
}

}  // namespace
}  // namespace gpugate::explain
