#include <array>
#include <chrono>
#include <cmath>
#include <thread>

#include "../gpu/copy_timing.hpp"
#include "faults.hpp"
#include "faulty_kernels.hpp"
#include "gpugate/harness.hpp"
#include "vector_add/device_pattern.hpp"
#include "vector_add/kernels.hpp"

namespace vector_add::drills {
namespace {

namespace cuda = gpugate::cuda;

void launch_with(Fault fault, Arrays<float> arrays, cudaStream_t stream) {
  const Shape shape{.threads = block_threads};
  switch (fault) {
    case Fault::lost_vectorisation:
      return add_per_element(arrays, shape, stream);
    case Fault::uncoalesced:
      return add_uncoalesced(arrays, stream);
    case Fault::spills:
      return add_spilling(arrays, stream);
    case Fault::poor_block_size:
      return add_tuned(arrays, {.threads = 32}, stream);
    case Fault::wrong_tail:
      arrays.size -= arrays.size % 4;
      return add_tuned(arrays, shape, stream);
    default:
      return add_tuned(arrays, shape, stream);
  }
}

void time_kernel(gpugate::Bench& bench, const Choice& choice) {
  const DeviceProblem<float> problem(choice.enlarged(bench.size()));
  bench.bytes(3 * bench.size() * sizeof(float));
  bench.measure([&](cudaStream_t stream) { launch_with(choice.fault, problem.arrays(), stream); });
  bench.check(problem.is_solved());
}

// The clock belongs to the benchmark, and not to the fault: times of two clocks are never compared.
void time_copy_in(gpugate::Bench& bench, const Choice& choice, bool pageable,
                  gpugate::Clock clock) {
  const auto time = pageable ? time_copy_of<cuda::PageableMemory, cuda::DeviceMemory>
                             : time_copy_of<cuda::PinnedMemory, cuda::DeviceMemory>;
  time(bench, choice.enlarged(bench.size()), clock);
}

// Adds a host array to a device array, so that as much goes out as comes in.
void time_pipeline(gpugate::Bench& bench, Fault fault) {
  constexpr std::size_t chunks = 8;
  const std::size_t chunk = bench.size() / chunks;
  const DeviceProblem<float> problem(bench.size());
  const cuda::PinnedBuffer<float> in(bench.size());
  const cuda::PinnedBuffer<float> out(bench.size());
  fill_repeating(std::as_writable_bytes(in.span()), pattern<float>().a);
  const std::array<cuda::Stream, 3> streams;
  const auto run = [&](cudaStream_t) {
    for (std::size_t index = 0; index < chunks; ++index) {
      const std::size_t at = index * chunk;
      const cuda::Stream& stream = streams.at(index % streams.size());
      float* on_card = problem.arrays().out + at;
      cuda::copy_async(on_card, in.data() + at, chunk * sizeof(float), stream.get());
      add_tuned<float>({on_card, problem.arrays().b + at, on_card, chunk}, {}, stream.get());
      cuda::copy_async(out.data() + at, on_card, chunk * sizeof(float), stream.get());
      if (fault == Fault::lost_overlap) {
        stream.synchronize();
      }
    }
  };
  bench.bytes(in.bytes() + out.bytes());
  bench.measure(run, {.clock = gpugate::Clock::host});
  bench.check(repeats(std::as_bytes(out.span()), pattern<float>().sum));
}

// Sums into scratch memory, and copies from there. The fault leaves the work as it is.
void time_with_scratch(gpugate::Bench& bench, Fault fault) {
  const std::size_t size = bench.size();
  const DeviceProblem<float> problem(size);
  const Arrays<float> arrays = problem.arrays();
  const cuda::DeviceBuffer<float> scratch(fault == Fault::double_scratch ? 2 * size : size);
  bench.measure([&](cudaStream_t stream) {
    add_tuned<float>({arrays.a, arrays.b, scratch.data(), size}, {}, stream);
    cuda::copy_async(arrays.out, scratch.data(), size * sizeof(float), stream);
  });
  bench.check(problem.is_solved());
}

// The steps are an argument, so the code and the launch stay the same.
void time_loop(gpugate::Bench& bench, const Choice& choice) {
  const auto size = static_cast<unsigned>(bench.size());
  const auto steps = static_cast<unsigned>(choice.enlarged(1000));
  const cuda::DeviceBuffer<unsigned> out(size);
  bench.measure([&](cudaStream_t stream) { scramble(out.data(), size, steps, stream); });
  const auto found = out.to_host();
  bench.check(found[1] == scrambled(1, steps) && found.back() == scrambled(size - 1, steps));
}

// Faults that lie around a kernel, where events on its stream would not see them.
void time_call(gpugate::Bench& bench, Fault fault, bool has_own_stream) {
  const DeviceProblem<float> problem(bench.size());
  const cuda::Stream own;
  int calls = 0;
  bench.measure([&](cudaStream_t stream) {
    ++calls;
    if (fault == Fault::host_work) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    const int launches = fault == Fault::moved_stream || fault == Fault::slower_own_stream ? 3
                         : fault == Fault::first_call_only && calls > 1                    ? 0
                         : fault == Fault::every_eighth_call && calls % 8 == 0             ? 4
                                                                                           : 1;
    for (int launch = 0; launch < launches; ++launch) {
      add_tuned(problem.arrays(), {},
                has_own_stream || fault == Fault::moved_stream ? own.get() : stream);
    }
  });
  bench.check(problem.is_solved());
}

}  // namespace

void add_rows(const Choice& choice) {
  // Three past a whole number of packs, so that there is a tail to get wrong.
  gpugate::add_benchmark("drill/kernel", {(1 << 26) + 3},
                         [=](gpugate::Bench& bench) { time_kernel(bench, choice); });
  gpugate::add_benchmark("drill/copy_in", {1 << 22}, [=](gpugate::Bench& bench) {
    time_copy_in(bench, choice, choice.fault == Fault::pageable, gpugate::Clock::device);
  });
  gpugate::add_benchmark("drill/pageable_copy_in", {1 << 22}, [=](gpugate::Bench& bench) {
    time_copy_in(bench, choice, true, gpugate::Clock::host);
  });
  gpugate::add_benchmark("drill/scratch", {1 << 24},
                         [=](gpugate::Bench& bench) { time_with_scratch(bench, choice.fault); });
  gpugate::add_benchmark("drill/loop", {1 << 20},
                         [=](gpugate::Bench& bench) { time_loop(bench, choice); });
  gpugate::add_benchmark("drill/call", {1 << 24},
                         [=](gpugate::Bench& bench) { time_call(bench, choice.fault, false); });
  gpugate::add_benchmark("drill/own_stream", {1 << 24},
                         [=](gpugate::Bench& bench) { time_call(bench, choice.fault, true); });
  add_gemm_row(choice);
  gpugate::add_benchmark("drill/pipeline", {1 << 23},
                         [=](gpugate::Bench& bench) { time_pipeline(bench, choice.fault); });
}

}  // namespace vector_add::drills
