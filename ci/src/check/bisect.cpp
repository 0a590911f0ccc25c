#include "check/bisect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <iterator>

#include "check/bisect_step.hpp"
#include "check/comparison.hpp"
#include "check/run.hpp"
#include "check/steps.hpp"
#include "model/error.hpp"
#include "model/wording.hpp"
#include "runner/selection.hpp"
#include "system/git.hpp"
#include "system/progress.hpp"

namespace gpugate {
namespace {

struct Finding {
  std::string mark;  // for git: "good", "bad" or "skip"
  std::string words;
};

std::string interval_text(const RowVerdict& row) {
  return fmt::format("{} ({} to {})", change_text(row.change.value_or(0)),
                     change_text(row.low.value_or(0)), change_text(row.high.value_or(0)));
}

// Every commit is measured in turns with the good end, which stays built in a worktree of its own.
class Bisection {
 public:
  Bisection(Project project, const BisectOptions& options)
      : project_(std::move(project)),
        good_(resolve_commit(project_.config.root, options.good)),
        bad_(resolve_commit(project_.config.root, options.bad)),
        good_tree_(project_.config.root),
        tree_(project_.config.root) {
    if (good_ == bad_ ||
        !ask_git(project_.config.root, {"merge-base", "--is-ancestor", good_, bad_})) {
      throw InputError(
          fmt::format("{} is not an ancestor of {}; give the older, faster commit first",
                      options.good, options.bad));
    }
  }

  int run() {
    const BuiltCommit good = build(good_tree_, good_);
    const BuiltCommit bad = good.programs.empty() ? good : build(tree_, bad_);
    if (bad.programs.empty()) {
      return fail_with({fmt::format("{} does not build: {}",
                                    title_of(good.programs.empty() ? good_ : bad_), bad.problem)});
    }
    base_ = {short_commit(good_), good_, good.programs};
    const Verdict ends = compare_ends(bad);
    // The clearest slowdown is the quickest to follow.
    const auto target = std::ranges::max_element(ends.benchmarks, {}, [](const RowVerdict& row) {
      return row.verdict == RowOutcome::slower ? row.low : std::nullopt;
    });
    if (target == ends.benchmarks.end() || target->verdict != RowOutcome::slower) {
      deliver(ends, std::nullopt, {}, "text");
      std::cout << fmt::format("{} is not shown to be slower, so there is nothing to bisect.\n",
                               title_of(bad_));
      return exit_code_of(std::max(ends.verdict, Outcome::inconclusive));
    }
    target_ = *target;
    project_.scope.filter = exact_filter({target_.name});
    std::cout << fmt::format("{} is {} from {} to {}\n", printable(target_.name),
                             interval_text(target_), short_commit(good_), short_commit(bad_));
    return name_suspects(search());
  }

 private:
  BuiltCommit build(Worktree& tree, const std::string& commit) const {
    announce("building " + title_of(commit));
    return build_commit(tree, project_.config, commit, ChildOutput::merged);
  }

  [[nodiscard]] std::string title_of(const std::string& commit) const {
    const auto subject = require_git(project_.config.root, {"log", "-1", "--format=%s", commit});
    return fmt::format("{} {}", short_commit(commit), printable(last_lines(subject, 1)));
  }

  Verdict compare_ends(const BuiltCommit& bad) {
    Session session(project_.host, base_, {short_commit(bad_), bad_, bad.programs}, project_.scope,
                    project_.effort);
    return compare_programs(session, project_, ReferenceKind::commit,
                            "commit " + short_commit(good_))
        .verdict;
  }

  std::vector<std::string> search() {
    const auto git_bisect = [&](std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), "bisect");
      return run_git(tree_.top(), std::move(arguments));
    };
    git_bisect({"reset"});  // an interrupted search leaves its state in the worktree
    auto answer = git_bisect({"start", "--no-checkout", bad_, good_, "--"});
    while (suspects_in(answer.out).empty()) {
      if (!answer.ok()) {
        throw InputError("git bisect failed: " + last_lines(answer.out + answer.err, 3));
      }
      const auto commit = require_git(tree_.top(), {"rev-parse", "BISECT_HEAD"});
      const Finding finding = examine(commit);
      std::cout << fmt::format("  {:<4}  {}: {}\n", finding.mark, title_of(commit),
                               printable(finding.words))
                << std::flush;
      answer = git_bisect({finding.mark, commit});
    }
    git_bisect({"reset"});
    return suspects_in(answer.out);
  }

  Finding examine(const std::string& commit) {
    constexpr int most_rounds = 4;
    // A search takes a handful of decisions, not a suite of them.
    constexpr double risk_of_a_wrong_turn = 0.01;
    const BuiltCommit built = build(tree_, commit);
    if (built.programs.empty()) {
      return {"skip", "it does not build"};
    }
    Session session(project_.host, base_, {short_commit(commit), commit, built.programs},
                    project_.scope, project_.effort);
    JudgeOptions options = judge_options(project_, session);
    options.policy.false_alarm_budget = risk_of_a_wrong_turn;
    Side base;
    Side head;
    RoundRequest request{.processes = project_.effort.processes};
    for (int round = 1;; ++round) {
      auto fresh = session.measure(request);
      std::ranges::move(fresh.base, std::back_inserter(base.processes));
      std::ranges::move(fresh.head, std::back_inserter(head.processes));
      const Verdict verdict = judge(base, head, options);
      const auto row = std::ranges::find(verdict.benchmarks, target_.name, &RowVerdict::name);
      if (row == verdict.benchmarks.end() || row->verdict == RowOutcome::missing) {
        return {"skip", "it lacks the benchmark"};
      }
      if (row->verdict == RowOutcome::error) {
        return {"skip", row->reason};
      }
      if (const Level level = level_of(*row, target_.change.value_or(0)); level != Level::unsure) {
        return {level == Level::bad ? "bad" : "good", interval_text(*row)};
      }
      if (round == most_rounds || !session.fits_budget(request)) {
        return {"skip", row->change ? "like neither end, " + interval_text(*row) : row->reason};
      }
      request.purpose = "unsure, measuring again";
    }
  }

  [[nodiscard]] int name_suspects(const std::vector<std::string>& suspects) const {
    if (suspects.size() == 1) {
      std::cout << fmt::format("The first slow commit is {}\n{}\n", title_of(suspects.front()),
                               suspects.front());
      return 0;
    }
    std::cout << "Skipped commits hide the first slow one. It is one of:\n";
    for (const auto& commit : suspects) {
      std::cout << fmt::format("  {}\n", title_of(commit));
    }
    return exit_code_of(Outcome::inconclusive);
  }

  Project project_;
  std::string good_;
  std::string bad_;
  Worktree good_tree_;
  Worktree tree_;
  SidePlan base_;
  RowVerdict target_;
};

}  // namespace

int run_bisect(const BisectOptions& options) {
  Config config = required_config(options.measure.config);
  config.policy.waivers.clear();  // a slowdown that is excused still has a first commit
  MeasureOptions measure = options.measure;
  measure.full = true;  // the filter alone chooses the rows
  return Bisection(open_project(measure, std::move(config)), options).run();
}

}  // namespace gpugate
