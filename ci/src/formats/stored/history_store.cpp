#include "formats/stored/history_store.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cctype>
#include <functional>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>
#include <stdexcept>
#include <string_view>
#include <tuple>

#include "formats/json/json.hpp"
#include "formats/json/model_json.hpp"
#include "formats/results/results.hpp"
#include "formats/results/row_names.hpp"
#include "formats/stored/stored_runs.hpp"
#include "model/statistics.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace gpugate::formats {
namespace {

constexpr int history_entry_version = 1;
constexpr std::string_view history_entry_ending = ".history.json";

struct StoredCommit {
  HistoryCommit commit;
  std::vector<std::filesystem::path> files;
  // It tells the later of two commits that a script made within one second.
  std::filesystem::file_time_type written = std::filesystem::file_time_type::min();
  std::vector<Metric> metrics;
  std::set<std::string> acceptances;
  std::vector<RecordedResult> results;
};

struct StoredSeries {
  std::map<std::string, StoredCommit> commits;    // by hash
  std::map<std::string, Acceptance> acceptances;  // by id; many entries hold each
  Reasons notes;
};

std::vector<Process> processes_in(const std::vector<std::filesystem::path>& entries,
                                  Reasons& notes) {
  std::vector<Process> processes;
  for (const std::filesystem::path& file : entries) {
    try {
      std::ranges::move(read_stored_runs(read_json(file), "history", history_entry_version,
                                         printable(file.string())),
                        std::back_inserter(processes));
    } catch (const InputError& error) {
      notes.push_back(plain(fmt::format("left out: {}", error.what())));
    }
  }
  return processes;
}

// Notes where the entry belongs, and leaves its runs for later.
void place_history_entry(const std::filesystem::path& file,
                         std::map<std::string, StoredSeries>& machines) {
  const std::string source = printable(file.string());
  const nlohmann::json document =
      parse_json(read_text(file, largest_document_bytes), source,
                 [](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
                   return depth != 1 || event != decltype(event)::key || value != "runs";
                 });
  require_stored_format(document, "history", history_entry_version, source);
  try {
    const auto id = document.at("commit").get<std::string>();
    const auto committed = parse_timestamp(document.at("committed").get<std::string>());
    if (!committed) {
      throw std::invalid_argument("\"committed\" is not a time");
    }
    StoredSeries& series = machines[document.at("machine").get<std::string>()];
    StoredCommit& stored = series.commits[id];
    stored.commit.id = id;
    stored.commit.committed = *committed;
    stored.commit.depth = std::max(stored.commit.depth, document.value("depth", std::int64_t{0}));
    stored.commit.parent = document.value("parent", stored.commit.parent);
    read_key(document, "metrics", stored.metrics);
    for (const Acceptance& acceptance : document.value("acceptances", std::vector<Acceptance>{})) {
      stored.acceptances.insert(acceptance.id);
      series.acceptances.try_emplace(acceptance.id, acceptance);
    }
    if (document.contains("passed")) {
      stored.results.push_back({document.at("passed"), document.value("full", false),
                                document.value("config", ""), document.value("shard", Shard{})});
    }
    stored.written = std::max(stored.written, std::filesystem::last_write_time(file));
    stored.files.push_back(file);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: a damaged history entry: {}", source, json_problem(error)));
  }
}

// A damaged entry costs only itself. The store's folders are named after their machine classes.
void place_or_note(const std::filesystem::path& file,
                   std::map<std::string, StoredSeries>& machines) {
  try {
    place_history_entry(file, machines);
  } catch (const InputError& error) {
    machines[file.parent_path().filename()].notes.push_back(
        plain(fmt::format("left out: {}", error.what())));
  }
}

// A force push leaves commits behind that fork from the newest commit's line.
std::set<std::string> abandoned_commits(const std::map<std::string, StoredCommit>& commits) {
  const auto line_from = [&](const std::string& id, const std::set<std::string>& ends) {
    std::set<std::string> line;
    auto link = commits.find(id);
    while (link != commits.end() && !ends.contains(link->first) &&
           line.insert(link->first).second) {
      link = commits.find(link->second.commit.parent);
    }
    return std::pair(line, link == commits.end() ? "" : link->first);
  };
  const std::string& newest =
      std::ranges::max_element(commits, {}, [](const auto& one) {
        return std::tuple(one.second.commit.committed, one.second.commit.depth, one.second.written);
      })->first;
  std::set<std::string> placed = line_from(newest, {}).first;
  std::set<std::string> abandoned;
  std::set<std::string> forks = placed;
  forks.erase(newest);
  for (const auto& [id, stored] : commits) {
    const auto [line, end] = line_from(id, placed);
    placed.insert(line.begin(), line.end());
    if (forks.contains(end) || abandoned.contains(end)) {
      abandoned.insert(line.begin(), line.end());
    }
  }
  return abandoned;
}

// A slowdown may have been merged first, and accepted by a later commit.
void place_acceptances(const StoredSeries& stored, Series& series) {
  for (const auto& [id, acceptance] : stored.acceptances) {
    const Acceptance& one = series.acceptances.emplace_back(acceptance);
    const auto first = std::ranges::find_if(series.commits, [&](const SeriesCommit& commit) {
      return commit.label == one.commit ||
             stored.commits.at(commit.label).acceptances.contains(one.id);
    });
    series.accepted_at[id] = first - series.commits.begin();
  }
}

// By depth where every commit has one, else by commit time. Clocks can be wrong and a rebase gives
// many commits one second, so a parent goes before its child whatever they say.
Series in_commit_order(const std::string& machine, const StoredSeries& entries) {
  const auto& commits = entries.commits;
  Series series{.machine = machine, .notes = entries.notes};
  if (commits.empty()) {
    return series;
  }
  const std::set<std::string> abandoned = abandoned_commits(commits);
  if (!abandoned.empty()) {
    series.notes.push_back(
        plain(fmt::format("left out: {} that the newest one does not descend from",
                          count_text(abandoned.size(), "commit"))));
  }
  std::vector<const HistoryCommit*> order;
  for (const auto& [id, stored] : commits) {
    if (!abandoned.contains(id)) {
      order.push_back(&stored.commit);
    }
  }
  const bool by_depth =
      std::ranges::all_of(order, [](const auto* commit) { return commit->depth > 0; });
  std::ranges::stable_sort(order, {}, [&](const HistoryCommit* commit) {
    return std::tuple{by_depth ? commit->depth : 0, commit->committed, commit->depth};
  });
  std::set<std::string> placed;
  for (const HistoryCommit* commit : order) {
    const auto first = std::ssize(series.commits);
    for (auto link = commits.find(commit->id);
         link != commits.end() && placed.insert(link->first).second;
         link = commits.find(link->second.commit.parent)) {
      series.commits.push_back({link->first, std::bind_front(processes_in, link->second.files)});
    }
    std::reverse(series.commits.begin() + first, series.commits.end());
  }
  for (const SeriesCommit& commit : series.commits | std::views::reverse) {
    for (const Metric& metric : commits.at(commit.label).metrics) {
      if (std::ranges::count(series.metrics, metric.counter, &Metric::counter) == 0) {
        series.metrics.push_back(metric);
      }
    }
  }
  place_acceptances(entries, series);
  Reasons unused;  // whoever reads the commits notes what is damaged
  series.renames = renames_from_old_spellings(
      row_names_in({.processes = series.commits.front().processes(unused)}),
      typical_seconds({.processes = series.commits.back().processes(unused)}));
  return series;
}

std::vector<Process> results_in(const std::vector<std::filesystem::path>& files,
                                Reasons& /*notes*/) {
  std::vector<Process> processes;
  std::ranges::transform(files, std::back_inserter(processes), read_process);
  separate_programs(processes);
  return processes;
}

// One commit's result files may come from several machine classes.
void add_plain_commit(const std::filesystem::path& folder,
                      const std::vector<std::filesystem::path>& files,
                      std::map<std::string, Series>& series) {
  std::map<std::string, std::vector<std::filesystem::path>> by_machine;
  for (const std::filesystem::path& file : files) {
    by_machine[machine_class(read_process(file).fingerprint)].push_back(file);
  }
  for (const auto& [machine, own] : by_machine) {
    series[machine].machine = machine;
    series[machine].commits.push_back({folder.filename(), std::bind_front(results_in, own)});
  }
}

bool is_history_entry(const std::filesystem::path& file) {
  return file.native().ends_with(history_entry_ending);
}

// The store's own names start with the commit's date and hash, and end in a hash of the content.
std::vector<std::filesystem::path> latest_entries(const std::filesystem::path& folder,
                                                  std::size_t commits) {
  std::map<std::string, std::vector<std::filesystem::path>, std::greater<>> newest_first;
  for (const std::filesystem::path& file : list_folder(folder)) {
    if (const std::string name = file.filename(); is_history_entry(file)) {
      newest_first[name.substr(0, name.rfind('-'))].push_back(file);
    }
  }
  std::vector<std::filesystem::path> files;
  for (const auto& [start, own] : newest_first | std::views::take(commits)) {
    files.insert(files.end(), own.begin(), own.end());
  }
  return files;
}

bool holds_entries(const std::filesystem::path& folder) {
  return std::filesystem::is_directory(folder) &&
         std::ranges::any_of(list_folder(folder), is_history_entry);
}

StoredSeries recent_entries(const std::filesystem::path& store, const std::string& machine,
                            std::size_t commits) {
  std::map<std::string, StoredSeries> stored;
  if (holds_entries(store / machine)) {
    for (const std::filesystem::path& file : latest_entries(store / machine, commits)) {
      place_or_note(file, stored);
    }
  }
  return stored[machine];
}

}  // namespace

std::filesystem::path add_to_history(const std::filesystem::path& store,
                                     const HistoryCommit& commit, Side run,
                                     const std::vector<Metric>& metrics,
                                     const std::vector<Acceptance>& acceptances) {
  if (commit.id.empty()) {
    throw InputError("a history entry needs a commit; record from inside a git repository");
  }
  const std::string machine = machine_class(machine_of(run.processes));
  keep_counters(run, metrics);
  nlohmann::json document{{"format", "gpugate-history"},
                          {"version", history_entry_version},
                          {"machine", machine},
                          {"commit", commit.id},
                          {"committed", format_timestamp(commit.committed)},
                          {"runs", runs_to_json(run.processes)}};
  if (!metrics.empty()) {
    document["metrics"] = metrics;
  }
  if (!acceptances.empty()) {
    document["acceptances"] = acceptances;
  }
  if (commit.result) {
    document.update({{"passed", commit.result->passed},
                     {"full", commit.result->full},
                     {"config", commit.result->config},
                     {"shard", commit.result->shard}});
  }
  if (commit.depth > 0) {
    document["depth"] = commit.depth;
  }
  if (!commit.parent.empty()) {
    document["parent"] = commit.parent;
  }
  const std::string text = dump_json(document);
  // Named by its content: two writers share a name only where they would write the same bytes.
  std::string name = format_day(commit.committed) + '-' + commit.id.substr(0, 12);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  std::filesystem::path file =
      store / machine / fmt::format("{}-{}{}", name, stable_hash_text(text), history_entry_ending);
  write_file(file, text);
  return file;
}

std::vector<Series> read_history(const std::filesystem::path& folder) {
  std::map<std::string, StoredSeries> stored;
  std::map<std::string, Series> series;
  for (const std::filesystem::path& item : list_folder(folder)) {
    if (is_history_entry(item)) {  // `folder` is one machine's part of a store
      place_or_note(item, stored);
    } else if (std::filesystem::is_directory(item)) {
      std::vector<std::filesystem::path> results;
      for (const std::filesystem::path& file : list_result_files(item)) {
        if (is_history_entry(file)) {
          place_or_note(file, stored);
        } else {
          results.push_back(file);
        }
      }
      add_plain_commit(item, results, series);
    }
  }
  // Without subfolders, each file is a commit, as pytest-benchmark saves them.
  if (stored.empty() && series.empty()) {
    for (const std::filesystem::path& file : list_result_files(folder)) {
      add_plain_commit(file.stem(), {file}, series);
    }
  }
  if (stored.empty() == series.empty()) {
    throw InputError(fmt::format(
        "{}: {}", printable(folder.string()),
        stored.empty()
            ? "holds no history; give it a subfolder of result files for each commit, or "
              "add to it with \"gpugate check --record\""
            : "holds both recorded runs and subfolders of result files, which have no "
              "order among them; keep the two in separate folders"));
  }
  std::vector<Series> all;
  for (const auto& [machine, commits] : stored) {
    all.push_back(in_commit_order(machine, commits));
  }
  std::ranges::move(series | std::views::values, std::back_inserter(all));
  return all;
}

std::multimap<std::string, RecordedResult> recorded_results(const std::filesystem::path& store,
                                                            const std::string& machine) {
  std::multimap<std::string, RecordedResult> results;
  for (const auto& [commit, stored] : recent_entries(store, machine, 1000).commits) {
    for (const RecordedResult& result : stored.results) {
      results.emplace(commit, result);
    }
  }
  return results;
}

std::vector<Series> read_recent_history(const std::filesystem::path& folder,
                                        const std::string& machine, std::size_t commits) {
  if (std::ranges::any_of(list_folder(folder), holds_entries)) {
    const StoredSeries stored = recent_entries(folder, machine, commits);
    return stored.commits.empty() ? std::vector<Series>{}
                                  : std::vector{in_commit_order(machine, stored)};
  }
  std::vector<Series> all = read_history(folder);
  std::erase_if(all, [&](const Series& one) { return one.machine != machine; });
  for (Series& one : all) {
    one.commits.erase(one.commits.begin(),
                      one.commits.end() - std::min<std::ptrdiff_t>(commits, one.commits.size()));
  }
  return all;
}

}  // namespace gpugate::formats
