#include "check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "baseline/baseline.hpp"
#include "check/comparison.hpp"
#include "check/recording.hpp"
#include "check/steps.hpp"
#include "model/error.hpp"
#include "model/machine_class.hpp"
#include "readers/readers.hpp"
#include "runner/build_facts.hpp"
#include "runner/result_folder.hpp"
#include "system/git.hpp"
#include "system/progress.hpp"
#include "system/shell.hpp"

namespace gpugate {
namespace {

// What the head is compared with, and what there is to say of that.
struct Reference {
  ReferenceKind kind = ReferenceKind::none;
  std::string words = "nothing";
  Side stored;
  std::vector<std::string> doubts;
  std::vector<std::string> notes;
};

// A launcher, as in `sh -c "..."`, is one file on both sides and may still start each side's own.
bool runs_the_same_file(const Program& base, const Program& head) {
  const auto file = file_of(head);
  const auto last_operand = std::find_if(head.argv.rbegin(), head.argv.rend() - 1,
                                         [](const auto& word) { return !word.starts_with('-'); });
  const bool may_launch = last_operand != head.argv.rend() - 1 && *last_operand != file.string();
  std::error_code ignored;
  return base.argv == head.argv && std::filesystem::equivalent(file_of(base), file, ignored) &&
         (!may_launch || !build_facts_of(file).compiler.empty());
}

class Check {
 public:
  Check(const CheckOptions& options, Config config)
      : options_(options),
        project_(open_project(options.measure, std::move(config))),
        folder_(options.out.empty() ? project_.config.report : std::filesystem::path(options.out)),
        head_(working_tree_plan(project_, folder_ / "results/head")),
        base_{.label = "base", .folder = folder_ / "results/base"} {
    const auto& root = project_.config.root;
    if (options.record && head_.commit.empty()) {
      throw InputError(fmt::format("--record needs a commit, and {} has none", root.string()));
    }
    if (!options.against.empty()) {
      base_.commit = options.merge_base ? merge_base_with(root, options.against)
                                        : resolve_commit(root, options.against);
    }
    if (!options.baseline.empty()) {
      require_outside_results(options.baseline);
      use_stored(options.baseline, read_side(options.baseline));
    }
  }

  int build_only() {
    if (const auto failure = build_working_tree(project_)) {
      announce(*failure);
      return exit_code_of(Outcome::broken);
    }
    build_base();
    std::ranges::for_each(reference_.doubts, announce);
    return 0;
  }

  int run() {
    // Fails now, not after the measuring.
    std::error_code error;
    if (std::filesystem::create_directories(folder_, error); error) {
      throw InputError(fmt::format("{}: cannot make the report's folder: {}", folder_.string(),
                                   error.message()));
    }
    clear_results(head_.folder);
    clear_results(base_.folder);
    auto failure = build_working_tree(project_);
    if (!failure) {
      failure = run_tests(project_);
    }
    Comparison comparison = failure ? stopped_by({*failure}) : measure();
    if (options_.record) {
      add_run_to_history(project_, head_.commit, comparison);
    }
    const auto trends = trends_for(project_.config, comparison.verdict);
    return deliver(comparison.verdict, trends, folder_, options_.format);
  }

 private:
  void require_outside_results(const std::filesystem::path& reference) const {
    std::error_code ignored;
    const auto real = std::filesystem::canonical(reference, ignored);
    for (const auto& folder : {head_.folder, base_.folder}) {
      if (std::filesystem::equivalent(folder, real, ignored) ||
          std::filesystem::equivalent(folder, real.parent_path(), ignored)) {
        throw InputError(fmt::format(
            "--baseline {}: this run would replace those results; copy them elsewhere, or give "
            "another --out",
            reference.string()));
      }
    }
  }

  Comparison measure() {
    build_base();
    Session session(project_.host, base_, head_, project_.scope, project_.effort);
    machine_ = session.probe_machine();
    if (auto failures = obstacles(project_, session, *machine_); !failures.empty()) {
      return stopped_by(std::move(failures));
    }
    if (options_.against.empty() && options_.baseline.empty()) {
      find_reference(session);
    }
    doubt_silent_base_programs(session);
    Comparison comparison =
        compare_in(session, project_, reference_.kind, std::move(reference_.stored));
    Verdict& verdict = comparison.verdict;
    const bool is_empty_shard = verdict.shard && verdict.benchmarks.empty();
    if (!is_empty_shard) {
      verdict.doubts.insert(verdict.doubts.begin(), reference_.doubts.begin(),
                            reference_.doubts.end());
      verdict.notes.insert(verdict.notes.begin(), reference_.notes.begin(), reference_.notes.end());
    }
    add_reproduce_commands(verdict, own_check_command());
    describe(verdict);
    return comparison;
  }

  [[nodiscard]] Comparison stopped_by(std::vector<std::string> failures) const {
    Comparison comparison{.verdict = {.failures = std::move(failures)}};
    describe(comparison.verdict);
    return comparison;
  }

  void describe(Verdict& verdict) const {
    verdict.shard = project_.scope.shard;
    Fingerprint machine = project_.host.card ? project_.host.card->fingerprint
                                             : Fingerprint{.cpu = project_.host.cpu};
    machine.commit = head_.commit;
    if (machine_ && !machine_->gpu.empty()) {
      machine = *machine_;
    }
    verdict.no_gpu_checked = !has_gpu(machine);
    if (verdict.benchmarks.empty()) {  // `merge` sorts its parts by machine
      verdict.machines = {{.name = machine_class(machine), .head = machine}};
    }
    conclude_against(verdict, reference_.words);
  }

  void build_base() {
    if (base_.commit.empty()) {
      return;
    }
    const auto commit = short_commit(base_.commit);
    const auto named =
        options_.merge_base ? "merge base with " + options_.against : options_.against;
    reference_.words = fmt::format("commit {}", commit);
    if (!base_.commit.starts_with(named)) {
      reference_.words += fmt::format(" ({})", named);
    }
    tree_.emplace(project_.config.root, options_.measure.no_build ? base_.commit : "");
    if (!tree_->is_shared()) {
      announce("building the base, " + reference_.words);
    }
    BuiltCommit built = build_commit(*tree_, project_.config, base_.commit, ChildOutput::echoed);
    reference_.notes = std::move(built.notes);
    if (built.programs.empty()) {
      reference_.doubts.push_back(
          fmt::format("the base, commit {}, does not build, so nothing was compared: {}", commit,
                      built.problem));
      return;
    }
    reference_.kind = ReferenceKind::commit;
    base_has_own_config_ = built.has_own_config;
    base_.programs = std::move(built.programs);
    const auto shared =
        std::ranges::find_first_of(base_.programs, head_.programs, runs_the_same_file);
    if (shared != base_.programs.end()) {
      reference_.doubts.push_back(
          fmt::format("both sides ran the same file, {}; build it inside the project's folder",
                      file_of(*shared).string()));
    }
  }

  // Their rows would read `new`, and pass unjudged. The head's config may name a program that the
  // base does not have yet.
  void doubt_silent_base_programs(const Session& session) {
    for (const SuiteProgram& one : session.base().programs) {
      if (reference_.kind == ReferenceKind::commit && one.rows.empty() &&
          (base_has_own_config_ || std::filesystem::exists(file_of(one.program)))) {
        reference_.doubts.push_back(fmt::format(
            "the base's {} did not list its benchmarks, so they were not compared", one.label));
      }
    }
  }

  void use_stored(const std::filesystem::path& file, Side side) {
    reference_.kind = side.is_baseline ? ReferenceKind::baseline : ReferenceKind::results;
    reference_.words = (side.is_baseline ? "baseline " : "results ") + shown_path(file);
    reference_.stored = std::move(side);
  }

  void find_reference(Session& session) {
    if (machine_->gpu.empty()) {
      return;  // no program ran
    }
    const BaselineSearch search = find_baseline(project_.config.baselines, *machine_);
    if (search.file) {
      use_stored(*search.file, read_baseline(*search.file));
      return;
    }
    if (has_gpu(*machine_)) {
      reference_.doubts.push_back(search.why_not);
    } else {
      session.pair_with_itself();
      reference_.kind = ReferenceKind::same_build;
      reference_.words = "a second run of the same build";
      reference_.notes.emplace_back(
          "there is no baseline for this CPU, so two runs of the same build were compared; that "
          "shows the machine's noise. To catch a slowdown, use --against REF");
    }
    reference_.notes.push_back("to record a baseline, run: " + record_command());
  }

  [[nodiscard]] std::string record_command() const {
    std::vector<std::string> words{own_command(), "baseline", "record"};
    if (project_.scope.shard || !project_.scope.filter.empty()) {
      std::ranges::copy(carried_options(options_.measure), std::back_inserter(words));
    } else {
      std::ranges::copy(carried_options({.config = options_.measure.config}),
                        std::back_inserter(words));
      words.insert(words.end(), {"--from", shown_path(head_.folder)});
    }
    return shell_join(words);
  }

  [[nodiscard]] std::vector<std::string> own_check_command() const {
    std::vector<std::string> words{own_command(), "check"};
    std::ranges::copy(carried_options(options_.measure), std::back_inserter(words));
    if (!base_.commit.empty()) {
      words.insert(words.end(), {"--against", short_commit(base_.commit)});
    } else if (!options_.baseline.empty()) {
      words.insert(words.end(), {"--baseline", options_.baseline});
    }
    return words;
  }

  CheckOptions options_;
  Project project_;
  std::filesystem::path folder_;
  SidePlan head_;
  SidePlan base_;
  Reference reference_;
  std::optional<Worktree> tree_;
  std::optional<Fingerprint> machine_;
  bool base_has_own_config_ = false;
};

}  // namespace

int run_check(const CheckOptions& options) {
  if (options.build_only) {
    return Check(options, required_config(options.measure.config)).build_only();
  }
  const auto remove_earlier_report = [&](const Config& config) {
    remove_report(options.out.empty() ? config.report : std::filesystem::path(options.out));
  };
  Config config;
  try {
    config = required_config(options.measure.config);
  } catch (const InputError&) {
    if (const auto file = find_config(options.measure.config)) {
      remove_earlier_report(parse_config("", *file));
    }
    throw;
  }
  remove_earlier_report(config);
  return Check(options, std::move(config)).run();
}

}  // namespace gpugate
