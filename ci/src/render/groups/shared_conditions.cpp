#include "render/groups/shared_conditions.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

// A greedy search. Conditions are scored by how much likelier the marks become when the rows that
// meet them have a rate of their own. The best of N random tries gains about log N, so each
// condition costs that and a margin. The search only chooses what to say: the counts are exact.

namespace gpugate::render {
namespace {

constexpr std::size_t most_conditions = 4;
constexpr double margin_over_chance = 2;  // random marks then make a group about once in 100 runs
constexpr double fewest_marks = 3;
constexpr double most_rows = 0.75;  // with this share marked, "most rows" is a fair account

struct Marks {
  double marked = 0;
  double rows = 0;

  void add(const Marks& more) { *this = {marked + more.marked, rows + more.rows}; }
  [[nodiscard]] Marks without(const Marks& part) const {
    return {marked - part.marked, rows - part.rows};
  }
  [[nodiscard]] double log_likelihood() const {
    const auto term = [&](double count) { return count > 0 ? count * std::log(count / rows) : 0; };
    return term(marked) + term(rows - marked);
  }
};

double gain_of(const Marks& inside, const Marks& all) {
  if (inside.marked < fewest_marks || inside.marked * all.rows <= all.marked * inside.rows) {
    return 0;
  }
  return inside.log_likelihood() + all.without(inside).log_likelihood() - all.log_likelihood();
}

Marks marks_in(const RowMask& rows, const RowMask& marked) {
  Marks marks;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    marks.add({rows[row] && marked[row] ? 1.0 : 0.0, rows[row] ? 1.0 : 0.0});
  }
  return marks;
}

struct Narrowing {
  Condition condition;
  Marks inside;
  double gain = 0;
};

Narrowing best_narrowing(const std::vector<Axis>& axes, const RowMask& rows, const RowMask& marked,
                         const Marks& all) {
  Narrowing best;
  const auto consider = [&](const Condition& condition, const Marks& inside) {
    if (const double gain = gain_of(inside, all); gain > best.gain) {
      best = {condition, inside, gain};
    }
  };
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const std::size_t count = axes[axis].values.size();
    std::vector<Marks> by_value(count);
    for (const auto [row, value] : axes[axis].members) {
      if (rows[row]) {
        by_value[value].add({marked[row] ? 1.0 : 0.0, 1});
      }
    }
    for (std::size_t value = 0; value < count; ++value) {
      consider({axis, value, value}, by_value[value]);
    }
    Marks below;
    Marks above;
    for (std::size_t step = 0; axes[axis].is_numeric && step < count; ++step) {
      below.add(by_value[step]);
      above.add(by_value[count - 1 - step]);
      consider({axis, 0, step}, below);
      consider({axis, count - 1 - step, count - 1}, above);
    }
  }
  return best;
}

// Ranges on one axis become one, and a condition that the others imply goes.
Conditions simplified(const std::vector<Axis>& axes, const Conditions& chain, const RowMask& rows) {
  Conditions conditions;
  for (const Condition& next : chain) {
    const auto same = std::ranges::find(conditions, next.axis, &Condition::axis);
    if (same != conditions.end() && axes[next.axis].is_numeric) {
      *same = {next.axis, std::max(same->first, next.first), std::min(same->last, next.last)};
    } else {
      conditions.push_back(next);
    }
  }
  const RowMask chosen = rows_meeting(axes, conditions, rows);
  for (auto place = std::ssize(conditions) - 1; place >= 0; --place) {
    Conditions fewer = conditions;
    fewer.erase(fewer.begin() + place);
    if (rows_meeting(axes, fewer, rows) == chosen) {
      conditions = fewer;
    }
  }
  return conditions;
}

double cost_of_a_condition(const std::vector<Axis>& axes) {
  double tries = 0;
  for (const Axis& axis : axes) {
    tries += static_cast<double>(axis.values.size() * (axis.is_numeric ? 3 : 1));
  }
  return std::log(tries) + margin_over_chance;
}

}  // namespace

std::optional<Conditions> shared_conditions(const std::vector<Axis>& axes, const RowMask& rows,
                                            const RowMask& marked) {
  const Marks all = marks_in(rows, marked);
  if (all.marked < fewest_marks) {
    return std::nullopt;
  }
  const double cost = cost_of_a_condition(axes);
  Conditions chain;
  Narrowing last{.inside = all};
  Conditions best;
  double best_worth = 0;
  double best_marked = 0;
  while (chain.size() < most_conditions) {
    const Narrowing next = best_narrowing(axes, rows_meeting(axes, chain, rows), marked, all);
    if (next.gain <= last.gain) {
      break;
    }
    last = next;
    chain.push_back(next.condition);
    if (const double worth = next.gain - cost * static_cast<double>(chain.size());
        worth > best_worth) {
      best = chain;
      best_worth = worth;
      best_marked = next.inside.marked;
    }
  }
  // A small suite can never beat chance, but conditions that fit its marks exactly are still news.
  const bool is_most = all.marked >= most_rows * all.rows;
  const double needed = !best.empty() ? best_marked : is_most ? all.marked : all.marked / 2;
  if (last.inside.marked == last.inside.rows && last.inside.marked >= needed) {
    best = chain;
  }
  if (best.empty() && !is_most) {
    return std::nullopt;
  }
  return simplified(axes, best, rows);
}

}  // namespace gpugate::render
