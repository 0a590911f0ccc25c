#include "verdict/rounds.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "model/wording.hpp"
#include "verdict/assessment.hpp"

namespace gpugate {
namespace {

// Every look at the data is another chance of a false alarm. With interleaved sides, fresh
// processes repeat a false alarm less than once in `most_looks` times, which pays for the looks.
// A stored base is the same in every round, so there the looks split the budget instead.
constexpr int most_looks = 8;
constexpr double confirmation_tail = 0.05;
static_assert(most_looks * confirmation_tail <= 1);

constexpr int confirming_processes = 5;
constexpr int most_processes_a_rerun = 12;

void add_row(RoundRequest& request, const RowJudgement& judgement) {
  request.names.push_back(judgement.row.name);
  request.base_names.push_back(judgement.base_name);
}

class Rounds {
 public:
  Rounds(Side& base, Side& head, const Measurer& measurer, JudgeOptions options)
      : base_(base),
        head_(head),
        measurer_(measurer),
        options_(std::move(options)),
        stored_(!base.processes.empty()) {
    options_.interleaved = options_.interleaved.value_or(!stored_);
    look_.base_rounds.resize(base.processes.size());
    look_.head_rounds.resize(head.processes.size());
    look_.budget_share = stored_ ? 1.0 / most_looks : 1;
  }

  Verdict run(int first_processes) {
    const RoundRequest first{.processes = first_processes, .purpose = "measuring"};
    take(first, measurer_.measure(first));
    bool goes_on = true;
    while (goes_on && round_ <= most_looks && confirmed_.empty() && !has(RowOutcome::error)) {
      goes_on = has(RowOutcome::slower) ? confirm() : round_ < most_looks && rerun();
    }
    for (RowJudgement& judgement : assessment_.rows) {
      if (judgement.row.verdict == RowOutcome::slower) {
        settle_slowdown(judgement.row);
      }
    }
    return verdict_of(std::move(assessment_));
  }

 private:
  [[nodiscard]] bool has(RowOutcome outcome) const {
    return std::any_of(assessment_.rows.begin(), assessment_.rows.end(),
                       [outcome](const RowJudgement& one) { return one.row.verdict == outcome; });
  }

  void take(const RoundRequest& request, RoundResult result) {
    const auto append = [&](std::vector<Process>& fresh, Side& side, std::vector<int>& rounds) {
      for (Process& process : fresh) {
        // A program that holds none of the rows asked for has nothing to add.
        if (request.names.empty() || !process.rows.empty()) {
          side.processes.push_back(std::move(process));
          rounds.push_back(round_);
        }
      }
    };
    append(result.base, base_, look_.base_rounds);
    append(result.head, head_, look_.head_rounds);
    if (!request.names.empty()) {
      narrowed_rounds_.insert(round_);
    }
    ++round_;
    assessment_ = assess(base_, head_, options_, look_);
  }

  // Returns whether it measured.
  bool rerun() {
    RoundRequest request;
    for (const RowJudgement& judgement : assessment_.rows) {
      if (judgement.worth_rerun) {
        add_row(request, judgement);
      }
    }
    if (request.names.empty()) {
      return false;
    }
    request.purpose = "measuring " + count_text(request.names.size(), "undecided row") + " again";
    const int wanted = std::min(confirming_processes + 2 * (round_ - 1), most_processes_a_rerun);
    for (request.processes = wanted; request.processes >= 3; --request.processes) {
      if (measurer_.fits_budget(request)) {
        take(request, measurer_.measure(request));
        return true;
      }
    }
    assessment_.verdict.notes.emplace_back(
        "the time budget ran out before every row was decided; a larger --budget may decide them");
    return false;
  }

  // Returns whether it measured. The first confirmation runs whatever is left of the time budget:
  // otherwise a slow suite could never fail.
  bool confirm() {
    std::set<std::string> suspects;
    RoundRequest request{.processes = confirming_processes};
    for (const RowJudgement& judgement : assessment_.rows) {
      if (judgement.row.verdict == RowOutcome::slower) {
        suspects.insert(judgement.row.name);
      }
      if (judgement.row.verdict == RowOutcome::slower || judgement.worth_rerun) {
        add_row(request, judgement);
      }
    }
    request.purpose = "confirming " + count_text(suspects.size(), "slowdown");
    if (stored_ && !narrowed_rounds_.empty()) {
      // The baseline's processes held every row, and a row can run at another speed in a process
      // that holds few. Suspicion that may come from such processes is settled on whole ones.
      const RoundRequest whole{.processes = request.processes, .purpose = request.purpose};
      if (measurer_.fits_budget(whole)) {
        request = whole;
        forget_narrowed_rounds_of(suspects);
      }
    }
    if (has_confirmed_before_ && !request.names.empty() && !measurer_.fits_budget(request)) {
      return false;
    }
    has_confirmed_before_ = true;
    RoundResult result = measurer_.measure(request);
    const std::set<std::string> slower_again = slower_in(result);
    take(request, std::move(result));
    for (const RowJudgement& judgement : assessment_.rows) {
      const std::string& name = judgement.row.name;
      if (judgement.row.verdict == RowOutcome::slower && suspects.contains(name) &&
          slower_again.contains(name)) {
        confirmed_.insert(name);
      }
    }
    return true;
  }

  [[nodiscard]] std::set<std::string> slower_in(const RoundResult& fresh) const {
    const Side fresh_base{.processes = fresh.base};
    const Side fresh_head{.processes = fresh.head};
    const Look lenient{.tail = confirmation_tail};
    std::set<std::string> names;
    for (const RowJudgement& judgement :
         assess(stored_ ? base_ : fresh_base, fresh_head, options_, lenient).rows) {
      if (judgement.row.verdict == RowOutcome::slower) {
        names.insert(judgement.row.name);
      }
    }
    return names;
  }

  void forget_narrowed_rounds_of(const std::set<std::string>& names) {
    for (std::size_t index = head_.processes.size(); index-- > 0;) {
      if (narrowed_rounds_.contains(look_.head_rounds[index])) {
        std::vector<Row>& rows = head_.processes[index].rows;
        std::erase_if(rows, [&](const Row& row) { return names.contains(row.name); });
        if (rows.empty()) {
          const auto offset = static_cast<std::ptrdiff_t>(index);
          head_.processes.erase(head_.processes.begin() + offset);
          look_.head_rounds.erase(look_.head_rounds.begin() + offset);
        }
      }
    }
  }

  void settle_slowdown(RowVerdict& row) const {
    if (confirmed_.contains(row.name)) {
      row.reason += "; confirmed on fresh processes";
    } else {
      row.verdict = RowOutcome::inconclusive;
      row.reason = "looks slower, but that is not confirmed on fresh processes";
    }
  }

  Side& base_;
  Side& head_;
  const Measurer& measurer_;
  JudgeOptions options_;
  bool stored_;
  Look look_;
  int round_ = 0;
  std::set<int> narrowed_rounds_;
  bool has_confirmed_before_ = false;
  std::set<std::string> confirmed_;
  Assessment assessment_;
};

}  // namespace

Verdict judge_in_rounds(Side& base, Side& head, int first_processes, const Measurer& measurer,
                        const JudgeOptions& options) {
  return Rounds(base, head, measurer, options).run(first_processes);
}

}  // namespace gpugate
