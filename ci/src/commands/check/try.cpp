#include <fmt/ranges.h>
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <ranges>
#include <thread>

#include "commands/check/commands.hpp"
#include "commands/check/publish.hpp"
#include "commands/check/references.hpp"
#include "commands/store/tries.hpp"
#include "formats/json/json.hpp"
#include "measure/evidence/ncu.hpp"
#include "render/render.hpp"
#include "render/text/text.hpp"
#include "support/error.hpp"
#include "support/git.hpp"
#include "support/interrupt.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace gpugate::commands {
namespace {

// Among the tries that started from this commit. With a filter, among those that had the same.
std::optional<Try> best_try(const std::vector<Try>& tries, const std::string& head,
                            const std::optional<std::string>& filter) {
  for (const Try& one : tries | std::views::reverse) {
    if (one.was_best && one.parent == head && one.filter == filter.value_or(one.filter)) {
      return one;
    }
  }
  return std::nullopt;
}

Verdict measure_try(const TryOptions& options, const formats::Config& config,
                    const std::string& base, const Tries& tries, std::string& tree) {
  CheckOptions check{
      .measure = options.measure, .against = base, .keeps_base = config.share.empty()};
  check.measure.budget = check.measure.budget.value_or(Seconds{4});
  constexpr int most_processes = 7;  // each pair takes half a second, mostly to start CUDA
  check.measure.processes =
      check.measure.processes.value_or(std::min(config.processes, most_processes));
  const Project project = open_project(check.measure, config);
  Project untested = project;
  untested.config.tests.clear();
  measure::Plan plan = project.plan;
  plan.head = working_tree_side(config);
  plan.checks_patterns = false;
  const TemporaryFolder results;
  References references(check, project, plan, results.path());
  Reasons failures = build_and_test(untested, plan.head);
  // The snapshot must hold what was built, although a file was saved meanwhile.
  if (const std::string now = tries.snapshot(); std::exchange(tree, now) != now) {
    failures = build_and_test(untested, plan.head);
  }
  if (failures.empty()) {
    references.build();
    failures = plan.references.front().experiment.failures;
    if (plan.references.front().base.commit != base) {  // a check would take an ancestor
      failures.push_back(plain(fmt::format("commit {} does not build alone", short_commit(base)),
                               "commit the files that it needs, or list them under share"));
    }
  }
  return explained_verdict(failures.empty() ? measure::measure(plan)
                                            : Experiments{measure::stopped_by(plan, failures)});
}

// `tree` becomes the snapshot that was measured.
int make_try(const TryOptions& options, const Tries& tries, std::string& tree) {
  const formats::Config config = required_config(options.measure.config);
  Try one{.parent = resolve_commit(config.root, "HEAD"), .filter = options.measure.filter};
  const auto best = best_try(tries.all(), one.parent, one.filter);
  const Verdict verdict =
      measure_try(options, config, best ? best->commit : one.parent, tries, tree);
  one.was_best =
      verdict.verdict == Outcome::pass &&
      std::ranges::count(verdict.benchmarks, RowOutcome::faster, &RowVerdict::verdict) > 0;
  const std::string rival = best ? fmt::format("try {}", best->number) : "HEAD";
  const auto lines = render::try_lines(verdict, best ? "your best (" + rival + ')' : rival);
  one.summary = render::try_lines(verdict, rival).front();
  tries.add(one, tree);
  const int best_number = one.was_best ? one.number : best ? best->number : 0;
  if (options.format == "json") {
    auto document = formats::parse_json(render::render(verdict, "json"), "the verdict");
    document["try"] = {{"number", one.number},
                       {"commit", one.commit},
                       {"compared_with", best ? best->number : 0},
                       {"best", best_number}};
    std::cout << document.dump() << '\n';
  } else {
    std::cout << fmt::format("{}\ntry {}: {}\n", fmt::join(lines, "\n"), one.number,
                             one.was_best ? "your best so far" : rival + " is still the best");
  }
  std::cout.flush();
  return exit_code_of(verdict.verdict);
}

[[noreturn]] void try_each_save(const TryOptions& options, const Tries& tries) {
  constexpr std::chrono::milliseconds between_looks{300};
  std::vector<std::string> written_before;
  int repeats = 0;
  for (std::string tried;; std::this_thread::sleep_for(between_looks)) {
    throw_if_interrupted();
    if (std::string tree = tries.snapshot(); tree != tried) {
      try {
        make_try(options, tries, tree);
      } catch (const InputError& error) {  // the next save may mend it
        announce(error.what());
      }
      // Files that change during each try are the program's output, and no reason for another. A
      // tracked one may be a source that the user keeps saving, so it takes longer to tell.
      const std::string after = tries.snapshot();
      const auto written = tries.differences(tree, after);
      repeats = std::exchange(written_before, written) == written ? repeats + 1 : 0;
      const bool is_output =
          repeats >=
          (std::ranges::includes(tries.differences("HEAD", after, "A"), written) ? 1 : 3);
      tried = is_output ? after : tree;
      announce("waiting for a file to change");
    }
  }
}

void restore_try(const Tries& tries, const Try& wanted, const std::string& head) {
  if (wanted.parent != head) {
    throw InputError(
        fmt::format("try {0} was made on another commit; for its changes alone, run \"gpugate try "
                    "--diff {0} | git apply\"",
                    wanted.number));
  }
  const std::string present = tries.snapshot();
  tries.require_room(present, wanted.commit);
  Try kept{
      .parent = head,
      .summary = fmt::format("not measured: the files before try {} came back", wanted.number)};
  tries.add(kept, present);
  tries.replace_files(present, wanted.commit);
  for (const auto& [kinds, word] : {std::pair{"AMT", "restored"}, {"D", "removed"}}) {
    for (const std::string& name : tries.differences(present, wanted.commit, kinds)) {
      std::cout << fmt::format("{} {}\n", word, printable(name));
    }
  }
  std::cout << fmt::format("The files are now those of try {}. What they were is kept as try {}.\n",
                           wanted.number, kept.number);
}

}  // namespace

int run_try(const TryOptions& options) {
  const std::filesystem::path root = required_config(options.measure.config).root;
  const std::string head = resolve_commit(root, "HEAD");
  const Tries tries(root);
  const std::vector<Try> all = tries.all();
  const std::string& filter = options.measure.filter;
  const auto best = best_try(all, head, filter.empty() ? std::nullopt : std::optional(filter));
  const auto numbered = [&](int number) {
    const auto found =
        std::ranges::find(all, number == 0 && best ? best->number : number, &Try::number);
    if (found == all.end()) {
      throw InputError(number == 0 ? "no try has beaten HEAD yet"
                                   : fmt::format("there is no try {}; --list shows them", number));
    }
    return *found;
  };
  if (options.list) {
    for (const Try& one : all) {
      std::cout << fmt::format("{:<5}try {}: {}\n",
                               best && best->number == one.number ? "best" : "", one.number,
                               one.summary);
    }
  } else if (options.diff) {
    const Try one = numbered(*options.diff);
    const std::string from =
        best && best->number != one.number && one.parent == head ? best->commit : one.parent;
    std::cout << run_git(root, {"diff", from, one.commit}).out;
  } else if (options.restore) {
    restore_try(tries, numbered(*options.restore), head);
  } else if (options.clear) {
    tries.clear();
    for (const Try& one : all) {
      std::cout << fmt::format("Forgot try {}, which was commit {}\n", one.number,
                               short_commit(one.commit));
    }
  } else {
    setenv(measure::counter_seconds_variable, "0", 0);  // they would double a try's time
    if (options.watch) {
      try_each_save(options, tries);
    }
    std::string tree = tries.snapshot();
    return make_try(options, tries, tree);
  }
  return 0;
}

}  // namespace gpugate::commands
