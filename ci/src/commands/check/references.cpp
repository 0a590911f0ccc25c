#include "commands/check/references.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <set>
#include <utility>

#include "commands/check/compare.hpp"
#include "commands/store/acceptances.hpp"
#include "formats/results/results.hpp"
#include "formats/stored/acceptance_file.hpp"
#include "formats/stored/baseline_file.hpp"
#include "formats/stored/experiment_file.hpp"
#include "judge/judge.hpp"
#include "measure/measure.hpp"
#include "render/text/text.hpp"
#include "render/wording/reason_text.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/git.hpp"
#include "support/progress.hpp"
#include "support/quantities.hpp"
#include "support/shell.hpp"

namespace gpugate::commands {
namespace {

namespace fs = std::filesystem;

void require_outside_results(const fs::path& baseline, const fs::path& results) {
  std::error_code ignored;
  const auto inside =
      fs::canonical(baseline, ignored).lexically_relative(fs::canonical(results, ignored));
  if (!ignored && !inside.empty() && *inside.begin() != "..") {
    throw InputError(
        fmt::format("--baseline {}: this run would replace those results; copy them elsewhere, or "
                    "give another --out",
                    baseline.string()));
  }
}

// The rows of a baseline that were recorded at one commit.
struct Recording {
  std::string commit;
  std::set<std::string> rows;
};

// A baseline that was updated in part has several. The one with the most rows comes first.
std::vector<Recording> recordings_of(const Side& baseline) {
  std::vector<Recording> all;
  std::set<std::string> seen;
  for (const Process& process : baseline.processes) {
    const auto found = std::ranges::find(all, process.fingerprint.commit, &Recording::commit);
    Recording& recording =
        found == all.end() ? all.emplace_back(Recording{process.fingerprint.commit}) : *found;
    for (const Row& row : process.rows) {
      if (seen.insert(row.name).second) {
        recording.rows.insert(row.name);
      }
    }
  }
  std::ranges::stable_sort(all, std::greater{},
                           [](const Recording& one) { return one.rows.size(); });
  return all;
}

}  // namespace

References::References(const CheckOptions& options, const Project& project, measure::Plan& plan,
                       fs::path results)
    : options_(options),
      config_(project.config),
      plan_(plan),
      results_(std::move(results)),
      acceptances_(formats::read_acceptances(config_.root)) {
  if (options.merge_base && options.against.empty()) {
    throw InputError("--merge-base requires --against");
  }
  if (!options.against.empty() && !options.baseline.empty()) {
    throw InputError("--baseline excludes --against, and the check of a pull request or a push");
  }
  Experiment& planned = plan.references.front().experiment;
  planned.reference = plain("nothing");
  std::vector<std::string> words{"check"};
  if (!options.against.empty()) {
    against_ = options.merge_base ? merge_base_with(config_.root, options.against)
                                  : resolve_commit(config_.root, options.against);
    const auto named = (options.merge_base ? "merge base with " : "") + options.against;
    planned.reference = plain("commit " + short_commit(against_) +
                              (against_.starts_with(named) ? "" : " (" + named + ")"));
    words.insert(words.end(), {"--against", short_commit(against_)});
  } else if (!options.baseline.empty()) {
    require_outside_results(options.baseline, results_);
    set_stored_base(stored_, formats::read_side(options.baseline), shown_path(options.baseline));
    planned.reference = stored_.reference;
    words.insert(words.end(), {"--baseline", options.baseline});
  }
  planned.command = command_like(words, options.measure);
  planned.how_to_accept = how_to_accept(options.measure.config, {options.out});
}

void References::build() {
  if (against_.empty() && !options_.build_only) {
    plan_.survey = measure::survey(plan_);
    if (const auto file = options_.baseline.empty()
                              ? formats::find_baseline(config_.baselines, plan_.survey->machine)
                              : std::nullopt) {
      set_stored_base(stored_, formats::read_baseline(*file), shown_path(*file));
    }
  }
  if (!against_.empty()) {
    plan_.references = {reference_against()};
  } else if (!stored_.base.processes.empty()) {
    plan_.references = references_of_baseline();
  } else if (plan_.survey) {
    plan_.references = {reference_without_baseline()};
  }
  for (std::size_t index = 0; index < plan_.references.size(); ++index) {
    plan_.references[index].keep_results_in(formats::experiment_folder(results_, index));
  }
}

// Returns the build's failure, if it has one.
std::optional<Reason> References::build_commit(measure::Reference& reference,
                                               const std::string& commit,
                                               const std::string& title) {
  workspace::Worktree& tree =
      trees_.emplace_back(config_.root, options_.measure.no_build ? commit : "");
  if (!tree.is_shared()) {
    announce("building " + title);
  }
  workspace::BuiltCommit built =
      workspace::build_commit(tree, config_, commit, ChildOutput::echoed);
  append(reference.experiment.notes, built.notes);
  reference.base = std::move(built.side);
  reference.base.label = "base";
  return reference.base.programs.empty() ? std::optional(plain(built.problem)) : std::nullopt;
}

void References::compare_configs(Experiment& experiment,
                                 const std::optional<formats::Config>& before) const {
  if (!before) {
    return;
  }
  experiment.config_changes = formats::config_changes(*before, config_);
  experiment.base_policy =
      experiment.config_changes.empty() ? std::nullopt : std::optional(before->policy);
  for (Waiver& waiver : experiment.policy.waivers) {
    const auto is_it = [&](const Waiver& old) {
      return old.pattern.text == waiver.pattern.text && old.reason == waiver.reason;
    };
    // Its slowdown then comes on top of any that it let in before.
    waiver.reason +=
        std::ranges::any_of(before->policy.waivers, is_it) ? " (the base had this waiver too)" : "";
  }
}

measure::Reference References::reference_against() {
  measure::Reference reference = plan_.references.front();
  Experiment& experiment = reference.experiment;
  set_acceptances(experiment, acceptances_, config_.root, against_);
  // A base that borrows the config, as after a rename of the file, has agreed to none of its
  // policy.
  formats::Config borrowed = config_;
  borrowed.policy = {};
  compare_configs(experiment, config_at(against_, config_).value_or(borrowed));
  if (const auto problem =
          build_commit(reference, against_, "the base, " + render::text_of(experiment.reference))) {
    experiment.doubts.push_back(
        why::base_not_built(short_commit(against_), render::text_of(*problem)));
    return reference;
  }
  experiment.reference_kind = ReferenceKind::commit;
  if (const auto shared = workspace::shared_program(reference.base.programs, plan_.head.programs)) {
    (against_ == plan_.head.commit ? experiment.doubts : experiment.failures).push_back(*shared);
  }
  return reference;
}

measure::Reference References::reference_without_baseline() const {
  measure::Reference reference = plan_.references.front();
  Experiment& experiment = reference.experiment;
  set_acceptances(experiment, acceptances_, config_.root);
  if (const Fingerprint& machine = plan_.survey->machine; has_gpu(machine)) {
    experiment.doubts.push_back(plain(render::no_baseline_text(config_.baselines, machine)));
  } else {
    reference.base = plan_.head;
    experiment.reference_kind = ReferenceKind::same_build;
    experiment.reference = plain("a second run of the same build");
    experiment.notes.push_back(
        plain("there is no baseline for this CPU, so two runs of the same build were compared, "
              "which shows the machine's noise",
              "to catch a slowdown, use --against REF"));
  }
  const auto record =
      plan_.scope.shard || !plan_.scope.filter.empty()
          ? command_like({"baseline", "record"}, options_.measure)
          : command_like({"baseline", "record", "--from", shown_path(results_ / "head")},
                         {.config = options_.measure.config});
  experiment.notes.push_back(plain("to record a baseline", "", shell_join(record)));
  return reference;
}

// Returns why the commit cannot stand for its stored numbers, if it cannot.
std::optional<Reason> References::build_baseline_commit(measure::Reference& reference,
                                                        const std::string& commit) {
  if (!config_.rebuild_baseline) {
    return plain("the config sets rebuild_baseline to false");
  }
  if (commit.ends_with("-dirty")) {
    return plain("the baseline was recorded with uncommitted changes");
  }
  if (commit.empty() || commit.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return plain("the baseline names no commit");
  }
  const std::string title = "the baseline's commit, " + short_commit(commit);
  if (options_.fetch_commit && !has_commit(config_.root, commit)) {
    options_.fetch_commit(commit);
  }
  if (!has_commit(config_.root, commit)) {
    return plain(title + ", is not in this clone", "fetch it");
  }
  if (const auto problem = build_commit(reference, commit, title)) {
    return why::in_place(title + ", does not build", *problem);
  }
  return workspace::shared_program(reference.base.programs, plan_.head.programs);
}

// Each commit of the baseline is the reference of its own rows, and the first of any new ones.
std::vector<measure::Reference> References::references_of_baseline() {
  std::vector<Recording> recordings = recordings_of(stored_.base);
  const auto is_unchosen = [&](const Recording& one) {
    return plan_.survey && std::ranges::none_of(one.rows, plan_.survey->chosen);
  };
  const auto unchosen = std::ranges::stable_partition(recordings, std::not_fn(is_unchosen));
  recordings.erase(std::max(unchosen.begin(), recordings.begin() + 1), recordings.end());
  std::map<std::string, std::size_t> owners;  // by a row's name today
  for (std::size_t index = 0; index < recordings.size(); ++index) {
    for (const std::string& name : recordings[index].rows) {
      owners.insert({{name, index}, {name_after_renames(name, config_.policy.renames), index}});
    }
  }
  std::vector<measure::Reference> references;
  for (const auto& [commit, rows] : recordings) {
    const std::size_t index = references.size();
    measure::Reference& reference = references.emplace_back(plan_.references.front());
    reference.rows = [owners, index](const std::string& name) {
      return (owners.contains(name) ? owners.at(name) : 0) == index;
    };
    Experiment& experiment = reference.experiment;
    experiment.base = stored_.base;
    experiment.reference = stored_.reference;
    experiment.reference_kind = stored_.reference_kind;
    experiment.listed = row_names_in(stored_.base);
    set_acceptances(experiment, acceptances_, config_.root);
    if (!stored_.base.is_baseline) {
      continue;
    }
    const auto obstacle = build_baseline_commit(reference, commit);
    compare_configs(experiment, config_at(commit.substr(0, commit.find('-')), config_));
    if (obstacle) {
      reference.base = {};
      experiment.notes.push_back(why::in_place(
          count_text(rows.size(), "benchmark") + " had only stored numbers to go by", *obstacle));
    } else {
      experiment.baseline_digest = formats::digest_of(std::exchange(experiment.base, {}));
      experiment.reference = plain(fmt::format(
          "{} (its commit {})", render::text_of(stored_.reference), short_commit(commit)));
    }
  }
  return references;
}

void References::note_machine_moves(Experiments& experiments) const {
  for (Experiment& experiment : experiments) {
    if (const auto note = experiment.baseline_digest.empty()
                              ? std::nullopt
                              : judge::machine_move(stored_.base, experiment)) {
      experiment.notes.push_back(*note);
    }
  }
}

}  // namespace gpugate::commands
