#include <gmock/gmock.h>

#include "judge/calibration.hpp"
#include "judge/simulated_machine.hpp"
#include "render/calibration_text.hpp"
#include "render/wording/reason_text.hpp"

namespace gpugate::judge {
namespace {

using testing::HasSubstr;

Calibration calibrated(const Suite& first, const Suite& second) {
  const Sides sides = Runner().interleaved(first, second);
  return calibrate({.base = sides.base, .head = sides.head});
}

TEST(Calibration, MeasuresTheNoiseAndWhatEachReferenceCatches) {
  const Suite suite{{.noise = normal(0.01)}};
  const Calibration calibration = calibrated(suite, suite);
  EXPECT_EQ(calibration.outcome, Outcome::pass);
  const RowCalibration& row = calibration.rows.at(0);
  EXPECT_NEAR(*row.noise, 0.01, 0.004);
  EXPECT_GT(row.catches_interleaved, row.noise);
  EXPECT_GT(row.catches_against_baseline, row.catches_interleaved);
  EXPECT_EQ(row.needed_blind_limit, std::nullopt);
}

TEST(Calibration, AdvisesABlindLimitAndPrintsNamesAsText) {
  const Suite suite{{.name = "copy\x1b[2J", .noise = normal(0.1)}};
  const Calibration calibration = calibrated(suite, suite);
  EXPECT_EQ(calibration.outcome, Outcome::inconclusive);
  EXPECT_GT(calibration.rows.at(0).needed_blind_limit, 0.1);
  EXPECT_THAT(render::calibration_text(calibration),
              testing::AllOf(HasSubstr("copy"), testing::Not(HasSubstr("\x1b"))));
}

TEST(Calibration, WarnsOfAMachineOnWhichOneBuildDiffersFromItself) {
  EXPECT_THAT(render::text_of(calibrated({{}}, slowed({{}}, 0.05)).headline),
              HasSubstr("false alarms"));
}

TEST(Calibration, IsBrokenWhereNothingWasMeasured) {
  EXPECT_EQ(calibrated({}, {}).outcome, Outcome::broken);
}

}  // namespace
}  // namespace gpugate::judge
