#include "measure/suite/suite.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <utility>

#include "measure/drivers/kinds.hpp"
#include "measure/suite/selection.hpp"
#include "measure/suite/suite_names.hpp"
#include "workspace/cmake.hpp"
#include "workspace/own_python.hpp"

namespace gpugate::measure {
namespace {

// The user's choice among the head's rows, extended to names that the head does not have.
class RowChoice {
 public:
  RowChoice(Suite& head, const Scope& scope) : scope_(scope), filter_(scope.filter, "--filter") {
    for (auto& program : head.programs) {
      const NameFilter quick = quick_set(program);
      for (const auto& row : program.rows) {
        bool& chosen = in_head_[row.name];
        chosen = chosen || (quick.takes(row.benchmark) && is_asked_for(row));
      }
      for (auto& row : program.rows) {
        row.chosen = in_head_[row.name];
      }
    }
  }

  // A row that is gone counts whatever the head's quick set is: only the config may excuse it.
  [[nodiscard]] bool takes(const std::string& name, const std::string& benchmark) const {
    if (const auto found = in_head_.find(head_name_of(name)); found != in_head_.end()) {
      return found->second;
    }
    return is_asked_for(name, benchmark);
  }

  void choose_in_base(Suite& base) {
    for (auto& program : base.programs) {
      const NameFilter quick = quick_set(program);
      for (auto& row : program.rows) {
        row.chosen = takes(row.name, row.benchmark) &&
                     (in_head_.contains(head_name_of(row.name)) || quick.takes(row.benchmark));
        if (row.chosen) {
          in_base_.insert(row.name);
        }
      }
    }
  }

  [[nodiscard]] bool takes(const std::string& name) const {
    return in_base_.contains(name) || takes(name, name);
  }

 private:
  [[nodiscard]] NameFilter quick_set(const SuiteProgram& program) const {
    return {scope_.full ? "" : program.program.quick, program.program.origin};
  }

  // A filter may also hold the name that a later commit gives the row.
  [[nodiscard]] bool is_asked_for(const SuiteRow& row) const {
    std::vector names{row.name, row.benchmark};
    if (scope_.follows_renames) {
      names.push_back(name_after_renames(row.name, scope_.renames));
    }
    return filter_.takes(names) && is_ours(row.name);
  }

  [[nodiscard]] bool is_asked_for(const std::string& name, const std::string& benchmark) const {
    return filter_.takes(std::vector{name, benchmark}) && is_ours(head_name_of(name));
  }

  [[nodiscard]] bool is_ours(const std::string& name) const {
    return (!scope_.shard || is_in_shard(name, *scope_.shard)) &&
           (!scope_.rows || scope_.rows(name));
  }

  [[nodiscard]] std::string head_name_of(const std::string& name) const {
    return name_after_renames(name, scope_.renames,
                              [this](const std::string& one) { return in_head_.contains(one); });
  }

  Scope scope_;

  NameFilter filter_;
  std::map<std::string, bool> in_head_;
  std::set<std::string> in_base_;
};

}  // namespace

Suite list_suite(const std::string& label, const std::string& commit,
                 const std::vector<Program>& programs, Seconds timeout) {
  Suite suite{.label = label, .commit = commit};
  std::map<std::string, int> label_counts;
  for (const auto& program : programs) {
    const Listing listing = list_rows(program, timeout);
    const auto file = file_of(program);
    const int count = ++label_counts[file.filename()];
    SuiteProgram entry{
        .program = program,
        .driver = listing.driver,
        .numbered_label = file.filename().string() + (count > 1 ? fmt::format("-{}", count) : ""),
        .build = workspace::build_facts_of(file),
        .machine = listing.machine,
        .takes_turns = listing.takes_turns,
        .traces_rows = listing.traces_rows,
        .start_up = listing.elapsed};
    for (const ListedRow& row : listing.rows) {
      entry.rows.push_back({row});
    }
    if (!listing.problem.empty()) {
      suite.failures.push_back(plain(listing.problem));
    }
    suite.programs.push_back(std::move(entry));
  }
  return suite;
}

RowTest choose_rows(Suite& head, Suite& base, const Scope& scope) {
  name_rows(head, base);
  auto choice = std::make_shared<RowChoice>(head, scope);
  choice->choose_in_base(base);
  return [choice](const std::string& name) { return choice->takes(name); };
}

void leave_out_others(Experiment& experiment, const RowTest& chosen) {
  experiment.narrowed = true;
  for (const Side* side : {&experiment.base, &experiment.head}) {
    for (const std::string& own : row_names_in(*side)) {
      for (const std::string& name : {own, name_after_renames(own, experiment.policy.renames)}) {
        if (!chosen(name)) {
          experiment.left_out.insert(name);
        }
      }
    }
  }
}

std::set<std::string> rows_dropped_from(const Suite& base, const Suite& head, const Scope& scope) {
  Suite whole = head;
  Suite as_before = base;
  for (auto& program : whole.programs) {
    program.program.quick.clear();
  }
  choose_rows(whole, as_before, scope);
  std::set<std::string> dropped;
  for (std::size_t index = 0; index < base.programs.size() && !scope.full; ++index) {
    const SuiteProgram& program = base.programs[index];
    const NameFilter quick(program.program.quick, program.program.origin);
    for (std::size_t place = 0; place < program.rows.size(); ++place) {
      const SuiteRow& row = program.rows[place];
      if (!row.chosen && as_before.programs[index].rows[place].chosen &&
          quick.takes(row.benchmark)) {
        dropped.insert(row.name);
      }
    }
  }
  return dropped;
}

std::vector<std::string> benchmarks_to_run(const SuiteProgram& program,
                                           const std::function<bool(const SuiteRow&)>& wanted) {
  std::set<std::string_view> asked_for;
  for (const auto& row : program.rows) {
    if (row.chosen && !row.failed && (!wanted || wanted(row))) {
      asked_for.insert(row.benchmark);
    }
  }
  std::vector<std::string> benchmarks;
  for (const auto& row : program.rows) {
    if (asked_for.contains(row.benchmark)) {
      benchmarks.push_back(row.benchmark);
    }
  }
  return benchmarks;
}

bool runs_only_pytest(const std::vector<Program>& programs) {
  return !programs.empty() &&
         std::ranges::all_of(programs, workspace::names_pytest, &Program::argv);
}

std::size_t chosen_count(const Suite& suite) {
  std::size_t count = 0;
  for (const auto& program : suite.programs) {
    count += std::ranges::count_if(program.rows, &SuiteRow::chosen);
  }
  return count;
}

}  // namespace gpugate::measure
