#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "judge/judge.hpp"

namespace gpugate::judge {

using Random = std::mt19937_64;

// Draws the logarithm of a process's time over its true time.
using Noise = std::function<double(Random&)>;

inline Noise normal(double spread) {
  return [spread](Random& random) { return spread * std::normal_distribution()(random); };
}

inline Noise heavy_tails(double spread) {
  return [spread](Random& random) { return spread * std::student_t_distribution(2.0)(random); };
}

// A `share` of the processes run `gap` slower.
inline Noise two_modes(double spread, double gap, double share) {
  return [=](Random& random) {
    const double mode = std::bernoulli_distribution(share)(random) ? gap : 0;
    return mode + normal(spread)(random);
  };
}

struct Benchmark {
  std::string name = "kernel";
  double seconds = 300e-6;
  Noise noise = normal(0.0003);
  std::optional<bool> host_bound = false;
  int repetitions = 1;
  double repetition_deviation = 0;
};

using Suite = std::vector<Benchmark>;

inline Suite copies(Benchmark benchmark, int count) {
  Suite suite;
  const std::string stem = benchmark.name;
  for (int index = 0; index < count; ++index) {
    benchmark.name = stem + "/" + std::to_string(index);
    suite.push_back(benchmark);
  }
  return suite;
}

inline Suite slowed(Suite suite, double change, const std::string& prefix = "") {
  for (Benchmark& benchmark : suite) {
    benchmark.seconds *= benchmark.name.starts_with(prefix) ? 1 + change : 1;
  }
  return suite;
}

struct Sides {
  Side base;
  Side head;
};

// Runs one process a second.
struct Runner {
  Random random{1};
  Fingerprint fingerprint{
      .gpu = "Card 9000", .driver = "1.0", .host_id = "host-1", .card_id = "card-1"};
  double slowness = 1;  // of everything it runs, the control too
  double drift = 0;     // of `slowness`, with each process
  bool has_control = true;
  std::chrono::sys_seconds clock{};

  Process run(const Suite& suite) {
    slowness *= 1 + drift;
    clock += std::chrono::seconds(1);
    Process process{.source = "run.json", .started = clock, .fingerprint = fingerprint};
    for (const Benchmark& benchmark : suite) {
      Row row{.name = benchmark.name, .host_bound = benchmark.host_bound, .samples = 20};
      const double seconds = benchmark.seconds * slowness * std::exp(benchmark.noise(random));
      row.repetition_seconds.assign(benchmark.repetitions, seconds);
      for (double& repetition : row.repetition_seconds) {
        if (benchmark.repetition_deviation > 0) {
          repetition *= std::exp(normal(benchmark.repetition_deviation)(random));
        }
      }
      process.rows.push_back(std::move(row));
    }
    if (has_control) {
      process.control_seconds = 150e-6 * slowness * std::exp(normal(0.0005)(random));
    }
    return process;
  }

  Side side(const Suite& suite, int processes = 10) {
    Side result;
    for (int index = 0; index < processes; ++index) {
      result.processes.push_back(run(suite));
    }
    return result;
  }

  Side baseline(const Suite& suite, int processes = 10) {
    Side result = side(suite, processes);
    result.is_baseline = true;
    return result;
  }

  Sides interleaved(const Suite& base, const Suite& head, int processes = 10) {
    Sides sides;
    for (int index = 0; index < processes; ++index) {
      sides.base.processes.push_back(run(base));
      sides.head.processes.push_back(run(head));
    }
    return sides;
  }

  // Both processes of a pair feel the same `shared` noise, and each its own as well.
  Sides in_turns(const Suite& base, const Suite& head, const Noise& shared, int pairs = 10) {
    Sides sides;
    for (int index = 0; index < pairs; ++index) {
      const double change = std::expm1(shared(random));
      for (const auto& [suite, into] : {std::pair(&base, &sides.base), {&head, &sides.head}}) {
        Process& process = into->processes.emplace_back(run(slowed(*suite, change)));
        process.in_turns = true;
        process.pair = std::to_string(index);
      }
    }
    return sides;
  }

  Sides one_after_the_other(const Suite& base, const Suite& head, int processes = 10) {
    return {side(base, processes), side(head, processes)};
  }

  void move_to_another_host(double card_slowness) {
    fingerprint.host_id += "'";
    fingerprint.card_id += "'";
    slowness = card_slowness;
  }
};

// Judges two sides as `compare` does.
inline Verdict judge(const Side& base, const Side& head, Experiment experiment) {
  experiment.base = base;
  experiment.head = head;
  return judge(experiment);
}

inline const RowVerdict& row_named(const Verdict& verdict, const std::string& name) {
  const auto found = std::ranges::find(verdict.benchmarks, name, &RowVerdict::name);
  if (found == verdict.benchmarks.end()) {
    throw std::out_of_range("the verdict has no row " + name);
  }
  return *found;
}

inline int count_of(const Verdict& verdict, RowOutcome outcome) {
  return static_cast<int>(std::ranges::count(verdict.benchmarks, outcome, &RowVerdict::verdict));
}

}  // namespace gpugate::judge
