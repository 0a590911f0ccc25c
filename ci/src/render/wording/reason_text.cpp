#include "render/wording/reason_text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstddef>

#include "render/text/text.hpp"
#include "render/wording/figures.hpp"
#include "render/wording/reason_values.hpp"
#include "support/quantities.hpp"

namespace gpugate::render {
namespace {

// "kernel/a is", "kernel/a and 2 other benchmarks are".
std::string subject_of(const ReasonValues& values) {
  const auto others = static_cast<std::size_t>(std::clamp(values.number(1) - 1, 0.0, 1e15));
  return others == 0
             ? values.in("{} is")
             : fmt::format("{} and {} are", values.text(0), count_text(others, "other benchmark"));
}

Sentence in_place(const ReasonValues& values) {
  Sentence sentence = values.sentence(1);
  sentence.finding.insert(0, values.text(0).empty() ? "" : values.in("{}: "));
  return sentence;
}

// "3 of 5 benchmarks judged".
std::string judged_rows(const ReasonValues& values) {
  return fmt::format("{} of {} judged", values.text(0), values.count(1, "benchmark"));
}

std::string slowdown_headline(const ReasonValues& values) {
  const bool is_known = values.number(2) != 0;
  if (values.number(1) == 1) {
    return fmt::format("One benchmark got slower: {} is {}slower", values.text(0),
                       is_known ? values.percent(2) + " " : "");
  }
  return fmt::format("{} got slower, {} most of all{}", values.count(1, "benchmark"),
                     values.text(0), is_known ? ", by " + values.percent(2) : "");
}

std::string worsening_headline(const ReasonValues& values) {
  return fmt::format(
      "{} got worse: {}{}moved by {}",
      values.number(1) == 1 ? "One metric" : values.count(1, "time or metric", "times and metrics"),
      values.text(0), values.number(1) == 1 ? " " : " most of all, which ",
      change_text(values.number(2)));
}

}  // namespace

Sentence sentence_of(const std::vector<const Reason*>& alike) {
  using enum Why;
  const ReasonValues v(alike);
  switch (alike.front()->code) {
    case none:
      return {};
    case verbatim:
    case list:
      return {v.text(0)};
    case in_place:
      return render::in_place(v);

    case slower_by:
      return {"slower by at least " + v.percent(0)};
    case faster_by:
      return {fmt::format("takes at least {} less time", v.percent(0))};
    case confirmed:
      return {v.in("{}; confirmed on fresh processes")};
    case unconfirmed:
      return {"looks slower, but that is not confirmed on fresh processes"};
    case unclear_slowdown:
      return {"slower, but not clearly by more than its threshold of " + v.percent(0)};
    case too_few_processes:
      return {fmt::format("{} on a side cannot rule out a slowdown of {}",
                          v.count(0, "process", "processes"), v.percent(1)),
              "measure 10"};
    case too_noisy:
      return {
          fmt::format("processes differ by {}, too much to rule out a slowdown of {}", v.percent(0),
                      v.percent(1)),
          v.number(2) == 0
              ? "measure more of them (--budget)"
              : fmt::format(
                    "measure more of them (--budget), or give it a blind_limit of {} in the config",
                    v.percent(2))};
    case machine_shifts:
      return {
          fmt::format("the machine or its timer alone can move it by {}, so only a slowdown above "
                      "{} would show",
                      v.percent(0), v.percent(1)),
          "interleave the sides with --against"};
    case other_class:
      return {v.in("measured on another class of machine: {}")};
    case other_card:
      return {"measured on another host or card, and its time may depend on the host",
              "check it with --against"};
    case disturbed:
      return {v.in("the machine was disturbed: {}")};
    case one_side_optimized:
      return {"slower, but only one side was built with optimisation"};
    case toolchain_changed:
      return {v.in("slower, but {} since the baseline"),
              "check it with --against, then record the baseline again"};
    case one_side_in_turns:
      return {
          "slower, but one side was timed in turns and the other by itself, which can move a "
          "graph's time",
          R"(check it with --against, or let "gpugate baseline record" measure)"};
    case other_timing:
      return {"one side timed it as a batch and the other did not, or as a batch of another size",
              "those are different quantities"};
    case skipped_at_times:
      return {v.in("the base always ran it, but the head skipped it at times: {}")};
    case same_build_noise:
      return {"the same build on both sides: the difference is this machine's noise"};
    case waived:
      return {fmt::format("waived up to {} until {}: {}{}", v.percent(0), v.text(1), v.text(2),
                          v.sentence(3).finding.empty() ? "" : " (the base had this waiver too)")};
    case waiver_expired:
      return {v.sentence(0).finding, v.in("its waiver expired on {1}")};
    case waiver_exceeded:
      return {v.sentence(0).finding, "its waiver allows only " + v.percent(1)};
    case slow_at_times:
      return {fmt::format("{} of the head's {} took about {} longer, against {} of the base's {}",
                          v.text(0), v.count(1, "process", "processes"), v.percent(2), v.text(3),
                          v.text(4))};
    case stalls:
      return {"some of its samples stall for so long that its mean time is far slower"};
    case too_large_to_pass:
      return {fmt::format("it reads {} slower, which is too much to pass, although {}",
                          v.percent(0), v.sentence(1).finding),
              v.sentence(1).advice};

    case worse_by:
      return {"worse by at least " + v.percent(0)};
    case better_by:
      return {"better by at least " + v.percent(0)};
    case values_reach_zero:
      return {"its values vary and are not all above zero, so only their ranges can be compared"};
    case counter_not_in_base:
      return {"the base does not report this counter"};
    case counter_missing:
      return {"the base reports this counter, but the head does not",
              "if that is meant, take it out of the config's metrics"};
    case dead_metric:
      return {v.in(R"(no row of this run reports the metric "{}")")};
    case rows_worse:
      return {worsening_headline(v)};

    case known_failure:
      return {v.in("it fails, as the config expects: {}")};
    case other_failure:
      return {v.in("it is known to fail, but now fails with \"{}\", and the base with \"{}\"")};
    case unexplained:
      return {"no reason was given"};
    case base_error:
      return {v.in("in error in the base: {}")};
    case not_in_base:
      return {"the base did not measure it"};
    case skipped_in_base:
      return {"skipped in the base, and absent from the head"};
    case removed:
      return {"removed, as the config lists"};
    case only_head_ran:
      return {v.in("the head ran it, but on the same machine the base did not: {}")};
    case skipped_in_head:
      return {v.in("the base ran it, but the head did not: {}")};
    case renamed_away:
      return {v.in("the config renames {} to this, but the head lacks it")};
    case missing:
      return {"the base ran it, but the head did not",
              "if that is meant, list it under renames or removals in the config"};

    case other_process:
      return {"another process used the card"};

    case control_strayed:
      return {"the control kernel moved"};
    case disturbed_processes:
      return {fmt::format("{} of {} {} disturbed: {}", v.text(0),
                          v.count(1, "process", "processes"), v.number(0) == 1 ? "was" : "were",
                          v.text(2))};
    case card_shared:
      return {"another process held the card; that counts only where the times show it"};
    case baseline_shared_card:
      return {"another process held the card", "if it was at work, record again without it"};
    case field_differs:
      return {v.in("{} {} against {}")};
    case field_changed:
      return {v.in("{} {} became {}")};

    case build_failed:
      return {v.in("the build failed: {}")};
    case tests_failed:
      return {v.in("the correctness tests failed: {}")};
    case base_failed:
      return {v.in("the base failed: {}")};
    case row_in_error:
      return {v.in("{} is in error: {}")};
    case nothing_measured:
      return {"nothing was measured"};
    case empty_result:
      return {v.in("{} measured nothing")};
    case gpu_not_found:
      return {v.in("--require-gpu is set, but no GPU was found ({})")};
    case gpu_not_used:
      return {
          v.in("--require-gpu is set, but the benchmarks did not use the {}: were they built "
               "without CUDA, or is the driver too old for them? A program in a container of its "
               "own must name the card: --benchmark_context=gpu=NAME")};
    case empty_quick_set:
      return {v.in("{}: its filter matches no benchmark")};
    case empty_filter:
      return {v.in(R"(--filter "{}" matches no benchmark)"),
              "it is matched against full names, which have 65536 where a report shows 2^16"};
    case filter_needs_full:
      return {v.in(R"(--filter "{}" matches no benchmark of the quick set; add --full)")};

    case shared_code:
      return {v.in("both sides ran {}, which the project builds, so a change to it cannot show"),
              "keep it inside each checkout, and find it by a relative path or an $ORIGIN rpath. "
              "A copy outside them may now be the base's"};
    case shared_module:
      return {v.in("both sides imported {}, so a change to it cannot show"),
              "add \"python3 -m pip install --no-deps -e .\" to the config's build, and start "
              "pytest with plain \"python3 -m pytest\". Each side then has its own package"};
    case stale_copy:
      return {v.in("the benchmarks imported {}, which was installed before {} changed"),
              "install the project again, or let the config's build do it with \"python3 -m pip "
              "install --no-deps -e .\""};
    case unawaited_work:
      return {fmt::format("pytest-benchmark timed only the launches of {}, since nothing there "
                          "waits for the GPU, so a slower kernel cannot show",
                          v.text(0, 3)),
              "synchronise inside the timed function, or use the fixture gpugate"};
    case stale_default:
      return {v.in("{} still holds {}={}, which a fresh clone would no longer get"),
              "delete that file, or set the variable in the config's build"};

    case setting_added:
      return {v.in("{} gains {}")};
    case setting_removed:
      return {v.in("{} loses {}")};
    case setting_changed:
      return {v.in("{} was {} and is now {}")};
    case settings_reordered:
      return {v.in("{} is in another order")};
    case rows_left_out:
      return {fmt::format("it leaves out {} that the base's config would measure: {}",
                          v.count(0, "benchmark"), v.text(1, 20))};
    case rows_let_through:
      return {fmt::format("it lets through {} that the base's config would not pass: {}",
                          v.count(0, "benchmark"), v.text(1, 20))};

    case namesakes_changed:
      return {v.in("the number of benchmarks called {} has changed, and only their order tells "
                   "them apart"),
              "give each a name of its own"};
    case nothing_to_share:
      return {v.in("the config shares {} with the base, but git ignores nothing there")};
    case never_reported:
      return {v.in("listed, but never reported: {}"),
              "if that is meant, list it under removals in the config"};
    case base_not_built:
      return {v.in("the base, commit {}, does not build, so nothing was compared: {}")};
    case base_not_listed:
      return {v.in("the base's {} did not list its benchmarks, so they were not compared")};
    case same_file:
      return {v.in("both sides ran the same file, {}"), "build it inside the project's folder"};
    case borrowed_config:
      return {v.in("the base {}, so it was built and run by the head's config")};
    case no_cpu_baseline:
      return {
          "there is no baseline for this CPU, so two runs of the same build were compared, which "
          "shows the machine's noise",
          "to catch a slowdown, use --against REF"};
    case record_baseline:
      return {.finding = "to record a baseline", .command = v.text(0)};
    case idle_shard:
      return {"a shard had no benchmark to measure"};
    case side_disturbed:
      return {v.in("in the {}, {}; they are left out wherever three quiet ones remain")};
    case unoptimized:
      return {v.in("the {} was built without optimisation, so its times say little"),
              "build it as Release"};
    case classes_differ:
      return {
          v.in("the sides come from different classes of machine ({}), which are never compared"),
          R"(use --against, or record a baseline here with "gpugate baseline record")"};
    case cards_differ:
      return {
          "the sides come from different hosts or cards, so only the harness's device kernels are "
          "judged",
          "--against judges every row. On one machine, keep to one card with --device and to one "
          "name with --machine"};
    case not_interleaved:
      return {
          "the sides were not interleaved, so each interval includes an allowance for the "
          "machine's own shifts"};
    case control_differs:
      return {fmt::format("the control kernel differs by {} between the sides",
                          change_text(v.number(0)))};
    case toolchain_since_baseline:
      return {
          v.in("{} since the baseline, so stored numbers cannot tell a small slowdown from that"),
          "record the baseline again"};
    case toolchain_between_sides:
      return {v.in("{} between the sides")};
    case lone_process:
      return {fmt::format("a side has only one process for {}, so the noise between processes is "
                          "assumed, not seen",
                          v.count(0, "benchmark")),
              "10 result files a side give a more precise verdict"};
    case beats_baseline:
      return {fmt::format("{} beat the baseline by more than {}", v.count(0, "benchmark"),
                          v.percent(1)),
              R"(keep the gain with "gpugate baseline record")"};
    case dead_pattern:
      return {v.in(R"(the {} pattern "{}" matches no benchmark of this run)")};
    case expired_waiver:
      return {v.in(R"(the waiver for "{}" expired on {})"), "renew or remove it"};
    case out_of_time:
      return {"the time budget ran out before every row was decided",
              "a larger --budget may decide them"};
    case noisy_rows:
      return {
          fmt::format("on this machine {} would be too noisy to judge", v.count(0, "benchmark")),
          R"("gpugate calibrate" tells more)"};

    case older_harness:
      return {
          v.in("{} ran in alternating processes, which is less precise than taking turns, because "
               "the harness of the {} is too old for that")};
    case not_side_by_side:
      return {
          v.in("{} ran in alternating processes, which is less precise than taking turns, because "
               "its processes could not start side by side: {}")};
    case crowded_rows:
      return {
          fmt::format("{} ran in alternating processes, which is less precise than taking turns, "
                      "because the card or the host had no room for two set-ups at once",
                      v.text(0, 3))};

    case rebuilt:
      return {
          fmt::format("stored numbers could not settle {}, so the head was measured against the "
                      "baseline's commit, {}",
                      v.count(0, "benchmark"), v.text(1))};
    case code_moved:
      return {fmt::format(
          "the code moved: on this machine, the head is slower than the baseline's commit in {}",
          v.count(0, "benchmark"))};
    case machine_moved:
      return {
          fmt::format("the machine moved: the baseline's own commit now differs from its stored "
                      "numbers in {}, {} most of all, by {}",
                      v.count(0, "benchmark"), v.text(1), change_text(v.number(2)))};
    case not_rebuilt:
      return {fmt::format(
          "{} had only stored numbers to go by, and {} of those could not be judged, because {}",
          v.count(0, "benchmark"), v.text(1), v.text(2))};
    case rebuild_off:
      return {"the config sets rebuild_baseline to false"};
    case no_commit:
      return {"the baseline names no commit"};
    case dirty_commit:
      return {"the baseline was recorded with uncommitted changes"};
    case commit_absent:
      return {v.in("the baseline's commit, {}, is not in this clone"), "fetch it"};
    case commit_not_built:
      return {v.in("the baseline's commit, {}, does not build: {}")};
    case other_commit:
      return {
          "they were recorded at another commit than most rows, or that commit did not measure "
          "them",
          "record all rows again"};
    case dirty_baseline:
      return {"no commit stands for this run, so no later check can measure against its code",
              "commit your changes, and record again"};
    case blunt_baseline:
      return {fmt::format("{} too noisy for stored numbers to catch much: {} catches only {}",
                          v.count(0, "row is", "rows are"), v.text(1), v.percent(2)),
              "a check measures such rows against the baseline's commit"};

    case evidence_gap:
      return {v.in("Evidence is incomplete: {}.")};
    case base_evidence_gap:
      return {v.in("The base's evidence is incomplete: {}.")};
    case no_cause:
      return {fmt::format("The evidence shows no cause for {}. It does not cover host code.",
                          v.text(0, 3))};
    case untraced:
      return {fmt::format("No cause can be named for {}: one side has no trace.", v.text(0, 3))};
    case kernels_changed:
      return {v.in(
          "No trace says which kernels the slower benchmarks run. These kernels changed: {}.")};

    case recorded:
      return {v.in("the run was added to the history in {}")};
    case broken_not_recorded:
      return {"the run was not added to the history: it is broken or measured nothing"};
    case dirty_not_recorded:
      return {
          "the run was not added to the history: the tree has uncommitted changes, so no commit "
          "stands for it"};
    case not_recorded:
      return {v.in("the run was not added to the history: {}")};
    case no_trends:
      return {v.in("the report has no trends: {}")};
    case commits_disturbed:
      return {v.in("left out, because the machine was disturbed: {}")};
    case split_by_host:
      return {fmt::format("for {}, only commits measured on one host and in one way are compared, "
                          "since the time may depend on both",
                          v.count(0, "benchmark")),
              "if one machine goes by many names, name it with --machine"};
    case card_changed:
      return {"it was measured on another card"};
    case optimization_changed:
      return {"optimisation was switched"};

    case no_verdict_file:
      return {v.in("{} holds no verdict.json")};
    case foreign_shard:
      return {v.in("{} is shard {}/{}, but {} splits the suite in {}")};
    case doubled_shard:
      return {v.in("shard {}/{} is doubled: {}")};
    case missing_shard:
      return {v.in("shard {}/{} is missing")};
    case more_missing_shards:
      return {v.count(0, "more shard") + " missing"};
    case mixed_classes:
      return {"the shards ran on different classes of machine, each row on one"};
    case commit_in:
      return {v.in("{} in {}")};
    case different_commits:
      return {v.in("the parts measured different commits: {}")};
    case different_bases:
      return {v.in("the parts measured different base commits: {}")};
    case outcome_unexplained:
      return {v.in("{} reads {}, and does not say why")};
    case no_gpu_checked:
      return {std::string(no_gpu_heading)};
    case judged_twice:
      return {v.in("judged twice on one class of machine: {}")};
    case no_comparable_base:
      return {"no benchmark had a comparable base"};

    case broken_by:
      return {"The run is broken: " + v.opening(0)};
    case rows_in_error:
      return {fmt::format("The run is broken: {} in error", subject_of(v))};
    case rows_missing:
      return {fmt::format("The run is broken: {} missing", subject_of(v))};
    case rows_slower:
      return {slowdown_headline(v)};
    case cannot_tell:
      return {"The gate cannot tell: " + v.opening(0)};
    case rows_undecided:
      return {fmt::format("The gate cannot tell: {} undecided", subject_of(v)), v.opening(2)};
    case only_waived:
      return {"Nothing is slower, apart from what is accepted or waived, with " + judged_rows(v)};
    case nothing_slower:
      return {"Nothing is slower, with " + judged_rows(v)};
    case empty_shard:
      return {"This shard holds no benchmark"};
    case false_alarms:
      return {v.in("This machine raises false alarms: one build differed from itself in {}"),
              "find what else runs on it, or raise the threshold of those benchmarks"};
    case needs_reruns:
      return {fmt::format("On this machine {} of {} would need reruns or a wider blind limit",
                          v.text(0), v.count(1, "benchmark"))};
    case quiet_machine:
      return {"This machine is quiet enough for the gate"};

    case accepted:
    case beyond_accepted:
    case acceptance_used:
    case acceptances_unplaced:
    case how_to_accept:
    case how_to_accept_from_ci:
    case how_to_accept_results:
    case waived_as_in_base:
    case step_accepted:
    case step_beyond_accepted:
      return acceptance_sentence(alike.front()->code, v);
  }
  return {};
}

std::string Sentence::prose() const {
  return fmt::format("{}{}{}{}", finding, advice.empty() ? "" : "; ", advice,
                     command.empty() ? "" : ", run:");
}

std::string text_of(const Reason& reason) {
  const Sentence sentence = sentence_of({&reason});
  return sentence.command.empty() ? sentence.prose() : sentence.prose() + ' ' + sentence.command;
}

}  // namespace gpugate::render
