#include "commands/check/compare.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <future>
#include <optional>
#include <system_error>
#include <utility>

#include "commands/check/publish.hpp"
#include "commands/store/acceptances.hpp"
#include "formats/config/config.hpp"
#include "formats/results/results.hpp"
#include "formats/results/row_names.hpp"
#include "formats/stored/acceptance_file.hpp"
#include "formats/stored/baseline_file.hpp"
#include "formats/stored/experiment_file.hpp"
#include "formats/stored/verdict_json.hpp"
#include "judge/judge.hpp"
#include "measure/suite/selection.hpp"
#include "measure/suite/suite.hpp"
#include "model/statistics.hpp"
#include "render/text/text.hpp"
#include "support/git.hpp"
#include "support/time.hpp"

namespace gpugate::commands {
namespace {

bool is_baseline_folder(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::is_directory(path, error)) {
    return false;
  }
  const auto files = formats::list_result_files(path);
  return !files.empty() && std::ranges::all_of(files, formats::is_stored_file);
}

Experiments read_experiments(const CompareOptions& options) {
  // Reading takes most of the time on large suites, and the two sides share nothing.
  std::future<Side> head = std::async(std::launch::async, formats::read_side, options.head);
  Experiment experiment{.reference = plain("nothing"), .day = current_day()};
  const bool picks_baseline = is_baseline_folder(options.base);
  if (!picks_baseline) {
    set_stored_base(experiment, formats::read_side(options.base), options.base);
  }
  experiment.head = head.get();
  if (picks_baseline) {
    const Fingerprint machine = machine_of(experiment.head.processes);
    if (const auto file = formats::find_baseline(options.base, machine)) {
      set_stored_base(experiment, formats::read_baseline(*file), file->string());
    } else {
      experiment.doubts.push_back(why::in_place(
          options.base, why::no_baseline(render::no_baseline_text(options.base, machine))));
    }
  }
  experiment.no_gpu_checked = machine_of(experiment.head.processes).gpu == no_gpu;
  experiment.policy.renames = formats::renames_from_old_spellings(row_names_in(experiment.base),
                                                                  typical_seconds(experiment.head));
  Experiments stored = formats::restore_experiments(experiment, options.head);
  if (stored.empty()) {
    stored.push_back(std::move(experiment));
  }
  return stored;
}

}  // namespace

void set_stored_base(Experiment& experiment, Side base, const std::string& shown_name) {
  experiment.reference_kind = base.is_baseline ? ReferenceKind::baseline : ReferenceKind::results;
  experiment.reference =
      plain(fmt::format("{} {}", to_string(experiment.reference_kind), shown_name));
  experiment.base = std::move(base);
}

int run_compare(const CompareOptions& options) {
  const measure::NameFilter filter{options.filter, "--filter"};
  const auto config =
      options.config.empty() ? std::nullopt : std::optional(formats::read_config(options.config));
  Experiments experiments = read_experiments(options);
  bool takes_a_row = options.filter.empty();
  for (Experiment& experiment : experiments) {
    if (config) {
      // The renames that no config lists map names of an earlier release.
      std::vector<Rename> renames = std::exchange(experiment.policy, config->policy).renames;
      std::erase_if(renames, [](const Rename& one) { return !one.from.origin.empty(); });
      experiment.policy.renames.insert(experiment.policy.renames.begin(), renames.begin(),
                                       renames.end());
      experiment.day = current_day();
      set_acceptances(
          experiment, formats::read_acceptances(config->root), config->root,
          options.base_commit.empty() ? "" : resolve_commit(config->root, options.base_commit));
    }
    if (experiment.how_to_accept.empty()) {
      experiment.how_to_accept = how_to_accept_results(options.config, options.out);
    }
    if (!options.filter.empty()) {
      measure::leave_out_others(experiment,
                                [&](const std::string& name) { return filter.takes(name); });
      takes_a_row |= !std::ranges::includes(experiment.left_out, row_names_in(experiment.head)) ||
                     !std::ranges::includes(experiment.left_out, row_names_in(experiment.base));
    }
  }
  if (!takes_a_row) {
    experiments.front().failures.push_back(measure::no_match_for(options.filter));
  }
  return publish(explained_verdict(experiments), std::nullopt, options.out, options.format);
}

int run_merge(const MergeOptions& options) {
  const Verdict verdict = judge::merge_verdicts(
      formats::read_verdict_parts({options.paths.begin(), options.paths.end()}, options.out),
      how_to_accept("", options.out.empty() ? options.paths : std::vector{options.out}));
  const int code = publish(verdict, std::nullopt, options.out, options.format);
  return options.in_job ? job_code_of(verdict) : code;
}

}  // namespace gpugate::commands
