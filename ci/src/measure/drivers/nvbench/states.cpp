#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "measure/drivers/nvbench/nvbench.hpp"

namespace gpugate::measure::nvbench {
namespace {

// An axis, and how many states run before its next value.
struct Loop {
  const Axis* axis;
  std::size_t stride = 1;

  [[nodiscard]] std::size_t place_of(std::size_t state) const {
    return state / stride % axis->values.size();
  }
};

// From the outermost: the cards, the types from first to last, and the others from last to first.
std::vector<Loop> loops_of(const Benchmark& benchmark) {
  std::vector<Loop> loops;
  std::ptrdiff_t outer = 0;
  for (const Axis& axis : benchmark.axes) {
    loops.insert(loops.begin() + outer, {&axis});
    outer += axis.kind == AxisKind::device || axis.kind == AxisKind::type ? 1 : 0;
  }
  for (std::size_t index = loops.size() - 1; index > 0; --index) {
    loops[index - 1].stride = loops[index].stride * loops[index].axis->values.size();
  }
  return loops;
}

// For each loop, the places of the values that it takes.
using Product = std::vector<std::vector<std::size_t>>;

// Values of the outermost loop that want the same of the inner ones share their products.
std::vector<Product> products_covering(std::span<const Loop> loops,
                                       const std::set<std::size_t>& states) {
  if (loops.empty()) {
    return {Product{}};
  }
  std::map<std::size_t, std::set<std::size_t>> inner_states;
  for (const std::size_t state : states) {
    inner_states[loops.front().place_of(state)].insert(state % loops.front().stride);
  }
  std::map<std::set<std::size_t>, std::vector<std::size_t>> places;
  for (const auto& [place, inner] : inner_states) {
    places[inner].push_back(place);
  }
  std::vector<Product> products;
  for (const auto& [place, inner] : inner_states) {
    if (const auto& alike = places.at(inner); place == alike.front()) {
      for (Product& product : products_covering(loops.subspan(1), inner)) {
        product.insert(product.begin(), alike);
        products.push_back(std::move(product));
      }
    }
  }
  return products;
}

// Adds to each state the same one at every other value of the loop.
void widen(std::set<std::size_t>& states, const Loop& loop) {
  std::set<std::size_t> firsts;
  for (const std::size_t state : states) {
    firsts.insert(state - loop.place_of(state) * loop.stride);
  }
  for (const std::size_t first : firsts) {
    for (std::size_t place = 0; place < loop.axis->values.size(); ++place) {
      states.insert(first + place * loop.stride);
    }
  }
}

void add_product(Selection& selection, const std::vector<Loop>& loops, const Product& product) {
  std::vector<std::size_t> states{0};
  for (std::size_t index = 0; index < loops.size(); ++index) {
    const Loop& loop = loops[index];
    if (product[index].size() < loop.axis->values.size()) {
      const auto flag = flag_selecting(*loop.axis, product[index]);
      selection.flags.insert(selection.flags.end(), flag.begin(), flag.end());
    }
    for (const std::size_t outer : std::exchange(states, {})) {
      for (const std::size_t place : product[index]) {
        states.push_back(outer + place * loop.stride);
      }
    }
  }
  selection.states.insert(selection.states.end(), states.begin(), states.end());
}

}  // namespace

std::size_t state_count(const Benchmark& benchmark) {
  return std::accumulate(benchmark.axes.begin(), benchmark.axes.end(), std::size_t{1},
                         [](std::size_t count, const Axis& axis) {
                           return std::min(count * axis.values.size(), most_states + 1);
                         });
}

nlohmann::json state_json(const Benchmark& benchmark, std::size_t state) {
  const std::vector<Loop> loops = loops_of(benchmark);
  nlohmann::json written{{"axis_values", nlohmann::json::array()}};
  std::string name;
  for (const Axis& axis : benchmark.axes) {
    const AxisValue& value =
        axis.values[std::ranges::find(loops, &axis, &Loop::axis)->place_of(state)];
    name += (name.empty() ? "" : " ") + axis.name + '=' + value.shown;
    if (axis.kind == AxisKind::device) {
      written["device"] = std::stoll(value.input);
      continue;
    }
    constexpr int exponent_mask = 63;
    written["axis_values"].push_back(
        {{"name", axis.name},
         {"type", axis.kind == AxisKind::float64 ? "float64" : "string"},
         {"value", axis.kind == AxisKind::pow2
                       ? std::to_string(1ULL << (std::stoll(value.input) & exponent_mask))
                       : value.input}});
  }
  written["name"] = name;
  return written;
}

Selection select_states(const Benchmark& benchmark, const std::vector<std::size_t>& wanted) {
  const std::vector<Loop> loops = loops_of(benchmark);
  std::set states(wanted.begin(), wanted.end());
  for (const Loop& loop : loops) {
    if (std::ranges::any_of(wanted, [&](std::size_t state) {
          return !loop.axis->values[loop.place_of(state)].is_selectable;
        })) {
      widen(states, loop);
    }
  }
  Selection selection;
  for (const Product& product : products_covering(loops, states)) {
    auto& flags = selection.flags;
    flags.insert(flags.end(), {"-b", std::to_string(benchmark.index)});
    flags.insert(flags.end(), benchmark.flags.begin(), benchmark.flags.end());
    add_product(selection, loops, product);
  }
  return selection;
}

}  // namespace gpugate::measure::nvbench
