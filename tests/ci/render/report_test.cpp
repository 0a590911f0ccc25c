#include <gmock/gmock.h>
#include <cstdlib>

#include "render/files/report.hpp"
#include "render/sample_verdict.hpp"
#include "support/files.hpp"
#include "support/subprocess.hpp"

namespace gpugate::render {
namespace {

TEST(Report, WithoutPythonKeepsTheVerdictAndLeavesNoOldPage) {
  const TemporaryFolder folder;
  write_file(folder.path() / "report.html", "<title>Pass · gpugate</title>");
  write_file(folder.path() / "plots/changes.svg", "<svg>gpugate_report</svg>");
  write_file(folder.path() / "plots/mine.svg", "<svg/>");
  const std::string before = environment_value("GPUGATE_PYTHON").value_or("");
  setenv("GPUGATE_PYTHON", "false", 1);
  const WrittenReport report = write_report(sample_verdict(), std::nullopt, folder.path());
  setenv("GPUGATE_PYTHON", before.c_str(), 1);

  EXPECT_TRUE(report.page.empty());
  EXPECT_THAT(report.problem, testing::HasSubstr("python3-matplotlib"));
  const auto& root = folder.path();
  EXPECT_THAT(list_folder(root),
              testing::UnorderedElementsAre(root / "junit.xml", root / "plots", root / "summary.md",
                                            root / "verdict.json"));
  EXPECT_THAT(list_folder(root / "plots"), testing::ElementsAre(root / "plots/mine.svg"));
}

}  // namespace
}  // namespace gpugate::render
