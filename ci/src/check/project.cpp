#include "check/project.hpp"

#include <fmt/format.h>
#include <wordexp.h>

#include <algorithm>
#include <utility>

#include "model/error.hpp"
#include "runner/selection.hpp"
#include "system/git.hpp"

namespace gpugate {
namespace {

std::vector<std::string> shell_words(const std::string& line) {
  wordexp_t expansion{};
  if (wordexp(line.c_str(), &expansion, WRDE_NOCMD) != 0) {
    return {line};
  }
  std::vector<std::string> words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  return words;
}

// The config's budget and time-out are made for the quick set.
Effort effort_of(const MeasureOptions& options, const Config& config) {
  Effort effort{.processes = options.processes.value_or(config.processes),
                .budget = options.full ? std::nullopt : config.budget,
                .timeout = config.timeout.value_or(default_timeout)};
  if (options.full) {
    effort.timeout = std::max(effort.timeout, default_timeout);
  }
  if (options.budget_seconds) {
    effort.budget = Seconds(*options.budget_seconds);
  }
  if (options.timeout_seconds) {
    effort.timeout = Seconds(*options.timeout_seconds);
  }
  return effort;
}

}  // namespace

std::optional<std::filesystem::path> find_config(const std::string& named) {
  if (!named.empty()) {
    return named;
  }
  if (std::filesystem::exists(default_config_name)) {
    return default_config_name;
  }
  for (auto folder = std::filesystem::current_path();
       folder.has_relative_path() && !std::filesystem::exists(folder / ".git");) {
    folder = folder.parent_path();
    if (std::filesystem::exists(folder / default_config_name)) {
      return folder / default_config_name;
    }
  }
  return std::nullopt;
}

Config config_or_defaults(const std::string& named) {
  const auto file = find_config(named);
  return file ? read_config(*file) : parse_config("", default_config_name);
}

Config required_config(const std::string& named) {
  const auto file = find_config(named);
  if (!file) {
    throw InputError(fmt::format(
        "there is no {} here; write one with \"gpugate init\", or name one with --config",
        default_config_name));
  }
  Config config = read_config(*file);
  if (config.benchmarks.empty()) {
    throw InputError(
        fmt::format("{}: no program is listed under \"benchmarks\"; add one", file->string()));
  }
  return config;
}

Project open_project(const MeasureOptions& options, Config config) {
  Scope scope{.full = options.full, .filter = options.filter, .renames = config.policy.renames};
  if (!options.shard.empty()) {
    scope.shard = parse_shard(options.shard);
  }
  // A mistyped filter should not have to wait for the build.
  static_cast<void>(NameFilter(options.filter, "--filter"));
  for (const auto& program : config.benchmarks) {
    static_cast<void>(NameFilter(program.quick, program.origin));
  }
  const Effort effort = effort_of(options, config);
  Host host = find_host(options.device, options.machine.empty() ? config.machine : options.machine,
                        options.require_gpu);
  return {options, std::move(config), std::move(host), std::move(scope), effort};
}

std::vector<Program> programs_of(const Config& config) {
  std::vector<Program> programs;
  programs.reserve(config.benchmarks.size());
  for (const auto& entry : config.benchmarks) {
    programs.push_back({entry.command, entry.env, config.root, entry.quick, entry.origin});
  }
  return programs;
}

Program program_from(const std::string& text) {
  Program program{.cwd = std::filesystem::current_path()};
  std::error_code ignored;
  for (auto& word :
       std::filesystem::exists(text, ignored) ? std::vector{text} : shell_words(text)) {
    const auto equals = word.find('=');
    if (program.argv.empty() && equals != std::string::npos && equals < word.find('/')) {
      program.env[word.substr(0, equals)] = word.substr(equals + 1);
    } else {
      program.argv.push_back(std::move(word));
    }
  }
  if (program.argv.empty() || !find_program(command_of(program, {}).argv.front())) {
    throw InputError(fmt::format("{}: there is no such program, or it may not be run", text));
  }
  return program;
}

SidePlan working_tree_plan(const Project& project, const std::filesystem::path& folder) {
  return {"head", working_commit(project.config.root), programs_of(project.config), folder};
}

JudgeOptions judge_options(const Project& project, const Session& session) {
  return {.policy = project.config.policy,
          .today = floor<std::chrono::days>(std::chrono::system_clock::now()),
          .interleaved = !session.base().programs.empty(),
          .selected = session.selected(),
          .shard_count = project.scope.shard.value_or(Shard{}).count,
          .filtered = true};  // `compare_in` holds the patterns against every listed row
}

std::optional<std::string> missing_gpu(const Project& project, const Fingerprint& machine) {
  if (!project.options.require_gpu || has_gpu(machine) ||
      (machine.gpu.empty() && project.host.card)) {
    return std::nullopt;
  }
  return project.host.card
             ? fmt::format(
                   "--require-gpu is set, but the benchmarks did not use the {}: were they "
                   "built without CUDA, or is the driver too old for them?",
                   project.host.card->fingerprint.gpu)
             : fmt::format("--require-gpu is set, but no GPU was found ({})",
                           project.host.why_no_card);
}

std::optional<std::string> empty_choice(const Project& project, const Session& session) {
  if (chosen_count(session.head()) > 0 || !session.head().failures.empty()) {
    return std::nullopt;
  }
  const auto count_under = [&](bool full) {
    Suite head = session.head();
    Suite no_base;
    choose_rows(head, no_base, {.full = full, .filter = project.scope.filter});
    return chosen_count(head);
  };
  if (count_under(project.scope.full) > 0) {
    return std::nullopt;  // they are in other shards
  }
  if (project.scope.filter.empty()) {
    return fmt::format("{}: its filter matches no benchmark",
                       session.head().programs.front().program.origin);
  }
  return fmt::format("--filter \"{}\" matches no benchmark{}", project.scope.filter,
                     count_under(true) > 0 ? " of the quick set; add --full" : "");
}

}  // namespace gpugate
