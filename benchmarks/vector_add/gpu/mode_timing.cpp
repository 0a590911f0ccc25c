#include "mode_timing.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <span>
#include <vector>

#include "../huge_pages.hpp"
#include "gpugate/cuda/stream.hpp"
#include "vector_add/pattern.hpp"

namespace vector_add {
namespace {

// Equal jobs with filled inputs, one for each sample in turn. Where pageable arrays happen to lie
// moves a copy's time by several percent, and only more allocations even that out.
class JobRotation {
 public:
  JobRotation(const MemoryMode& mode, const Operation& operation, std::size_t size, bool copies) {
    constexpr std::size_t largest_rotated = std::size_t{1} << 24;  // larger arrays lie everywhere
    const bool is_pageable = mode.make == make_pageable || mode.make == make_staged;
    jobs_.resize(copies && is_pageable && size <= largest_rotated ? 4 : 1);
    // On one thread, filling would take longer than the samples do.
    std::vector<std::future<void>> fills;
    for (auto& job : jobs_) {
      job = mode.make(operation, size);
      const HostArrays arrays = job->arrays();
      if (is_pageable) {
        std::ranges::for_each(std::array{arrays.a, arrays.b, arrays.out}, prefer_huge_pages);
      }
      const auto fill = [&](auto work) { fills.push_back(std::async(std::launch::async, work)); };
      fill([arrays] { fill_repeating(arrays.a, pattern<float>().a); });
      fill([arrays] { fill_repeating(arrays.b, pattern<float>().b); });
      fill([arrays] { std::ranges::fill(arrays.out, std::byte{0xff}); });
    }
  }

  // Returns whether it is that job's first turn.
  bool advance() { return ++turns_ <= jobs_.size(); }

  [[nodiscard]] const Job& first() const { return *jobs_.front(); }
  [[nodiscard]] Job& current() const { return *jobs_[(turns_ - 1) % jobs_.size()]; }
  [[nodiscard]] std::span<const std::unique_ptr<Job>> used() const {
    return std::span(jobs_).first(std::min(turns_, jobs_.size()));
  }

 private:
  std::vector<std::unique_ptr<Job>> jobs_;
  std::size_t turns_ = 0;
};

void time_whole_job(gpugate::Bench& bench, JobRotation& jobs) {
  const auto prepare = [&](cudaStream_t stream) {
    jobs.advance();
    jobs.current().rewind(stream);
  };
  bench.bytes(3 * bench.size() * sizeof(float));
  bench.measure([&](cudaStream_t stream) { jobs.current().run(stream); },
                {.clock = gpugate::Clock::host, .prepare = prepare});
}

void time_phase(gpugate::Bench& bench, const MemoryMode& mode, JobRotation& jobs, Phase timed) {
  const auto queue_where = [&](Job& job, cudaStream_t stream, auto wanted) {
    for (const Phase phase : mode.phases) {
      if (wanted(phase)) {
        job.queue(phase, stream);
      }
    }
  };
  const bool on_card = timed == Phase::kernel && mode.kernel_stays_on_card;
  // Managed pages move with each sample. Plain device arrays need filling only once.
  const auto prepare = [&](cudaStream_t stream) {
    if (jobs.advance() || !mode.kernel_stays_on_card) {
      jobs.current().rewind(stream);
      queue_where(jobs.current(), stream, [&](Phase phase) { return phase < timed; });
    }
  };
  const std::size_t arrays_moved = timed == Phase::copy_in  ? jobs.first().arrays_copied_in()
                                   : timed == Phase::kernel ? 3
                                                            : 1;
  bench.bytes(arrays_moved * bench.size() * sizeof(float));
  bench.measure(
      [&](cudaStream_t stream) { jobs.current().queue(timed, stream); },
      {.clock = jobs.first().blocks(timed) ? gpugate::Clock::host : gpugate::Clock::device,
       .host_bound = !on_card,
       .prepare = prepare});
  // Only the rest of the job follows, so the check rests on what the timed phase did.
  const gpugate::cuda::Stream stream;
  for (const auto& job : jobs.used()) {
    queue_where(*job, stream.get(), [&](Phase phase) { return phase > timed; });
  }
  stream.synchronize();
}

}  // namespace

void time_mode(gpugate::Bench& bench, const MemoryMode& mode, const Operation& operation,
               std::optional<Phase> phase) {
  JobRotation jobs(mode, operation, bench.size(), phase != Phase::kernel);
  if (phase) {
    time_phase(bench, mode, jobs, *phase);
  } else {
    time_whole_job(bench, jobs);
  }
  bench.check(std::ranges::all_of(jobs.used(), [](const auto& job) {
    return repeats(job->arrays().out, pattern<float>().sum);
  }));
}

}  // namespace vector_add
