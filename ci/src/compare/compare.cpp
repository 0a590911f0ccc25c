#include "compare/compare.hpp"

#include <algorithm>
#include <chrono>
#include <future>

#include "baseline/baseline.hpp"
#include "evidence/explain.hpp"
#include "model/wording.hpp"
#include "readers/readers.hpp"
#include "runner/selection.hpp"
#include "storage/side_machine.hpp"
#include "verdict/judge.hpp"

namespace gpugate {
namespace {

bool is_baseline_folder(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::is_directory(path, error)) {
    return false;
  }
  const auto files = list_result_files(path);
  return !files.empty() && std::ranges::all_of(files, is_stored_file);
}

}  // namespace

Verdict compare_files(const CompareRequest& request) {
  const NameFilter filter{request.filter, "--filter"};
  // Reading takes most of the time on large suites, and the two sides share nothing.
  std::future<Side> reading_head = std::async(std::launch::async, read_side, request.head);
  const bool picks_baseline = is_baseline_folder(request.base);
  Side base = picks_baseline ? Side{} : read_side(request.base);
  const Side head = reading_head.get();
  BaselineSearch search;
  if (picks_baseline) {
    search = find_baseline(request.base, machine_of(head.processes));
    base = search.file ? read_baseline(*search.file) : Side{};
  }

  JudgeOptions options{
      .policy = request.policy,
      .today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now())};
  if (!request.filter.empty()) {
    options.filtered = true;
    options.selected = [&](const std::string& name) { return filter.takes(name); };
  }
  Verdict verdict = judge(base, head, options);
  if (picks_baseline && !search.file) {
    verdict.reference_kind = ReferenceKind::none;
    verdict.reference = "nothing";
    verdict.doubts.push_back(printable(request.base.string()) + ": " + search.why_not);
  } else {
    verdict.reference_kind = base.is_baseline ? ReferenceKind::baseline : ReferenceKind::results;
    verdict.reference = (base.is_baseline ? "baseline " : "results ") + base.label;
  }
  explain(verdict, base, head, request.policy.renames);
  conclude(verdict);
  return verdict;
}

}  // namespace gpugate
