#include "detail/google_benchmark/registry.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "detail/google_benchmark/rows.hpp"
#include "detail/host/points.hpp"

namespace gpugate::harness {
namespace {

struct Registry {
  Build build = {"", "", "", true};
  std::set<std::string> rows_with_axes;
  std::vector<std::string> refusals;
};

Registry& registry() {
  static Registry instance;
  return instance;
}

void note_build(const Build& build) {
  if (registry().build.optimized) {
    registry().build = build;
  }
}

std::size_t size_at(const Point& point) {
  const std::string* size = value_on(point, "size");
  return size == nullptr ? 0 : std::max<std::int64_t>(integer_in(*size).value_or(0), 0);
}

// The library adds to the name of a row that brings its own time.
Measurement run_row(const std::string& name, std::size_t size, const BenchFunction& function,
                    const Point& point = {}) {
  return run_function(name + "/manual_time", size, function, point);
}

}  // namespace

const Build& measured_build() { return registry().build; }

const std::vector<std::string>& refusals() { return registry().refusals; }

void refuse(const std::string& name, const std::string& problem) {
  const std::string refusal = "cannot register " + name + ": " + problem;
  registry().refusals.push_back(refusal);
  // For a program whose `main` is Google Benchmark's, and so never asks for the refusals.
  add_row(name, [=] { return Measurement{.name = name, .failure = refusal}; });
}

void add(const std::string& name, const std::vector<std::size_t>& sizes,
         const BenchFunction& function, const Build& build) {
  note_build(build);
  if (sizes.empty()) {
    add_row(name, [=] { return run_row(name, 0, function); });
  }
  for (const std::size_t size : sizes) {
    const std::string row_name = name + '/' + std::to_string(size);
    add_row(row_name, [=] {
      Measurement measurement = run_row(row_name, size, function);
      measurement.tags.try_emplace("size", std::to_string(size));
      return measurement;
    });
  }
}

void add_crossed(const std::string& name, const std::vector<Axes>& axes,
                 const BenchFunction& function, const Build& build) {
  if (axes.empty()) {  // `add_benchmark(name, {}, function)` comes here
    return add(name, {}, function, build);
  }
  note_build(build);
  try {
    for (const Point& point : cross(axes)) {
      const std::string row_name = name + name_suffix_of(point);
      if (!registry().rows_with_axes.insert(row_name).second) {
        return refuse(name, "the row " + row_name + " is registered twice");
      }
      add_row(row_name, [=] { return run_row(row_name, size_at(point), function, point); });
    }
  } catch (const std::invalid_argument& problem) {
    refuse(name, problem.what());
  }
}

}  // namespace gpugate::harness
