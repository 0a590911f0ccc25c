#include "verdict/remarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/wording.hpp"
#include "verdict/disturbance.hpp"
#include "verdict/rules.hpp"

namespace gpugate {
namespace {

constexpr double speed_up_worth_recording = 0.05;

template <typename Predicate>
std::size_t count_rows(const Assessment& assessment, Predicate holds) {
  return static_cast<std::size_t>(
      std::count_if(assessment.rows.begin(), assessment.rows.end(),
                    [&](const RowJudgement& judgement) { return holds(judgement.row); }));
}

void remark_on_empty_runs(Assessment& assessment, const Side& head, const JudgeOptions& options) {
  Verdict& verdict = assessment.verdict;
  const std::size_t ran = count_rows(assessment, [](const RowVerdict& row) {
    return row.head_seconds || row.verdict == RowOutcome::error;
  });
  if (ran == 0 && options.shard_count > 1) {
    verdict.notes.emplace_back("a shard had no benchmark to measure");
  } else if (ran == 0) {
    verdict.failures.emplace_back("nothing was measured");
  } else if (!options.selected) {
    // Under a filter, one program of several may well have no row.
    for (const Process& process : head.processes) {
      if (process.rows.empty()) {
        verdict.failures.push_back(process.source + " measured nothing");
      }
    }
  }
}

void remark_on_side(Verdict& verdict, const Side& side, std::string_view title) {
  if (const std::optional<std::string> disturbance = disturbance_of(side)) {
    verdict.notes.push_back(fmt::format(
        "in the {}, {}; they are left out wherever three quiet ones remain", title, *disturbance));
  }
  if (std::any_of(side.processes.begin(), side.processes.end(),
                  [](const Process& process) { return process.fingerprint.optimized == false; })) {
    verdict.doubts.push_back(fmt::format(
        "the {} was built without optimisation, so its times say little; build it as Release",
        title));
  }
}

void remark_on_setting(Assessment& assessment, const Side& base, const Setting& setting) {
  std::vector<std::string>& notes = assessment.verdict.notes;
  if (!setting.other_class.empty()) {
    notes.push_back(fmt::format(
        "the sides come from different classes of machine ({}), which are never compared; use "
        "--against, or record a baseline here with \"gpugate baseline record\"",
        setting.other_class));
    return;
  }
  if (setting.other_card) {
    notes.emplace_back(
        "the sides come from different hosts or cards, so only the harness's device kernels are "
        "judged; "
        "--against judges every row. On one machine, keep to one card with --device and to one "
        "name with --machine");
  }
  if (!setting.interleaved && count_rows(assessment, [](const auto& row) { return row.low; }) > 0) {
    notes.emplace_back(
        "the sides were not interleaved, so each interval includes an allowance for the machine's "
        "own shifts");
  }
  if (setting.control_shift && (setting.other_card || control_moved(setting))) {
    notes.push_back(fmt::format(
        "the control kernel differs by {} between the sides{}",
        change_text(std::expm1(*setting.control_shift)),
        setting.interleaved ? "" : "; intervals cover the change as read and as corrected by it"));
  }
  if (!setting.toolchain.empty()) {
    notes.push_back(setting.toolchain +
                    (base.is_baseline ? " since the baseline, so a slowdown is inconclusive until "
                                        "the baseline is recorded again"
                                      : " between the sides"));
  }
}

void remark_on_rows(Assessment& assessment, const Side& base) {
  std::vector<std::string>& notes = assessment.verdict.notes;
  const std::size_t lone = count_rows(assessment, [](const RowVerdict& row) {
    return row.low &&
           std::min(row.base_process_seconds.size(), row.head_process_seconds.size()) < 2;
  });
  if (lone > 0) {
    notes.push_back(fmt::format(
        "a side has only one process for {}, so the noise between processes is assumed, not seen; "
        "10 result files a side give a sharper verdict",
        count_text(lone, "benchmark")));
  }
  const std::size_t much_faster = count_rows(assessment, [](const RowVerdict& row) {
    return row.verdict == RowOutcome::faster && row.change < -speed_up_worth_recording;
  });
  if (base.is_baseline && much_faster > 0) {
    notes.push_back(fmt::format(
        "{} beat the baseline by more than {}; keep the gain with \"gpugate baseline record\"",
        count_text(much_faster, "benchmark"), percent_text(speed_up_worth_recording)));
  }
}

}  // namespace

void add_remarks(Assessment& assessment, const Side& base, const Side& head,
                 const std::optional<Setting>& setting, const JudgeOptions& options) {
  remark_on_empty_runs(assessment, head, options);
  remark_on_side(assessment.verdict, base, "base");
  remark_on_side(assessment.verdict, head, "head");
  if (setting) {
    remark_on_setting(assessment, base, *setting);
  }
  remark_on_rows(assessment, base);
  for (std::string& sentence : expired_waivers(options.policy, options.today)) {
    assessment.verdict.notes.push_back(std::move(sentence));
  }
}

}  // namespace gpugate
