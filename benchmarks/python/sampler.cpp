// The harness behind a C interface, which gpugate/sampler.py loads. The two are always installed
// together, so the interface is no promise to anybody else.

#include <dlfcn.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>

#include "detail/host/context.hpp"
#include "detail/host/counters.hpp"
#include "detail/host/measurement.hpp"
#include "detail/host/turns.hpp"

#ifdef GPUGATE_HAS_CUDA
#include "detail/device/card_context.hpp"
#include "detail/device/control.hpp"
#include "detail/device/evidence.hpp"
#include "gpugate/cuda/device.hpp"
#include "tracing/marked_work.hpp"
#endif

namespace gpugate::python {

// Python keeps what the work raised, and returns false.
using Work = bool (*)();

struct Request {
  const char* name;
  Work work;
  Work prepare;  // may be null
  CUstream_st* stream;
  double bytes;
  double flops;
  double items;
  double loading_seconds;  // of the set-up, which a later one will not take again
  int batch;               // the launches in the graph that the work replays, if it does
  bool on_cpu;
  bool warm;
  bool host_clock;
  bool host_bound;
  bool set_up_once;
};

// Where results go. The counters of a repetition follow its time.
struct Listener {
  void (*context)(const char* key, const char* value);
  void (*repetition)(double seconds);
  void (*sample)(double seconds);
  void (*counter)(const char* name, double value);
  void (*failure)(const char* message);
};

namespace {

// The row that the gate has asked for, which may take several runs of its test.
std::optional<harness::Measurement> row_of_gate;

void call(Work work) {
  if (!work()) {
    throw std::runtime_error("the work raised an exception");
  }
}

void measure_on_gpu(Bench& bench, [[maybe_unused]] const Request& request) {
#ifdef GPUGATE_HAS_CUDA
  Timing timing{.cache = request.warm ? Cache::warm : Cache::cold,
                .clock = request.host_clock ? Clock::host : Clock::device,
                .host_bound = request.host_bound,
                .stream = request.stream,
                .set_up_once = request.set_up_once || !row_of_gate};
  if (request.prepare != nullptr) {
    timing.prepare = [&](CUstream_st* /*stream*/) { call(request.prepare); };
  }
  bench.measure([&](CUstream_st* /*stream*/) { call(request.work); }, timing);
#else
  bench.check(false, "this gpugate was built without CUDA");
#endif
}

void report(harness::Measurement measurement, const Listener& listener) {
  if (!measurement.failure.empty()) {
    listener.failure(measurement.failure.c_str());
    return;
  }
  for (const auto& [key, value] : measurement.tags) {
    listener.context(key.c_str(), value.c_str());
  }
  if (measurement.series.wants_more()) {
    return;
  }
  for (const harness::Sample& sample : measurement.series.taken()) {
    listener.sample(sample.time.count() / std::max(measurement.batch, 1));
  }
  measurement.peak_device_bytes.reset();  // only a framework knows what it holds
  for (std::size_t repetition = 0; repetition < harness::repetitions; ++repetition) {
    const harness::Seconds time = harness::time_of_one_run(measurement, repetition);
    listener.repetition(time.count());
    for (const auto& [name, value] : harness::counters_of(measurement, time)) {
      listener.counter(name.c_str(), value);
    }
  }
}

// No exception may reach Python's frames.
template <typename Action>
void guarded(const Listener& listener, const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    listener.failure(error.what());
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// Fails where GPU work cannot be timed, and says why.
void gpugate_find_gpu(const Listener* listener) {
#ifdef GPUGATE_HAS_CUDA
  if (const auto why = cuda::why_no_gpu()) {
    listener->failure(why->c_str());
  }
#else
  listener->failure("no GPU can be timed: gpugate was built where there was no CUDA toolkit");
#endif
}

// Reports the context. With `opens_card` it starts CUDA, and reports the control where there is
// one.
void gpugate_describe_machine(const Listener* listener, [[maybe_unused]] int opens_card) {
  guarded(*listener, [&] {
    harness::Context context = harness::host_context({"", "", "", true});
    context.erase("optimized");  // how Python's packages were compiled is unknown
#ifdef GPUGATE_HAS_CUDA
    if (opens_card == 0 && !cuda::why_no_gpu()) {
      harness::add_card_context(context);
    } else if (const auto control = harness::open_card(context)) {
      report(*control, *listener);
    }
#endif
    for (const auto& [key, value] : context) {
      listener->context(key.c_str(), value.c_str());
    }
  });
}

// Leaves CUPTI to others, and launches at their full speed.
void gpugate_stop_recording(const Listener* /*listener*/) {
#ifdef GPUGATE_HAS_CUDA
  harness::recorder().stop();
#endif
}

void gpugate_begin_set_up(const Listener* listener, const char* name) {
  guarded(*listener, [&] {
    harness::begin_set_up(row_of_gate ? *row_of_gate
                                      : row_of_gate.emplace(harness::Measurement{.name = name}));
  });
}

// Reports no repetition where the row needs another set-up.
void gpugate_measure(const Listener* listener, const Request* request) {
  const auto measure = [&](Bench& bench) {
    bench.bytes(static_cast<std::size_t>(request->bytes));
    bench.flops(request->flops);
    bench.items(request->items);
    if (request->on_cpu) {
      bench.measure_cpu([&] { call(request->work); });
    } else {
      measure_on_gpu(bench, *request);
    }
    bench.check(true);  // the test's own assertions follow
  };
  guarded(*listener, [&] {
    harness::Measurement alone{.name = request->name};
    harness::Measurement& measurement = row_of_gate ? *row_of_gate : alone;
    if (!row_of_gate && !request->on_cpu) {
      harness::begin_set_up(alone);
    }
    measurement.batch = request->batch;
    measurement.loading = harness::Seconds{request->loading_seconds};
    harness::run_once(measurement, 0, measure);
    report(measurement, *listener);
  });
  if (!row_of_gate) {
    gpugate_stop_recording(listener);
  }
}

// Traces one run of work that the harness does not time, in a process that has started CUDA.
void gpugate_trace([[maybe_unused]] const Listener* listener,
                   [[maybe_unused]] const Request* request) {
#ifdef GPUGATE_HAS_CUDA
  guarded(*listener, [&] {
    const auto work = [&] { call(request->work); };
    if (dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) == nullptr) {
      return;
    }
    if (harness::only_marks_work()) {
      return tracing::run_marked(work);
    }
    harness::recorder().start();
    harness::recorder().trace(request->name, work);
  });
  gpugate_stop_recording(listener);
#endif
}

void gpugate_check_counter(const Listener* listener, const char* name, double value) {
  guarded(*listener, [&] { harness::require_own_counter(name, value); });
}

void gpugate_begin_rows(const Listener* listener) { guarded(*listener, harness::begin_rows); }

void gpugate_end_row(const Listener* listener, const char* row, const char* failure) {
  row_of_gate.reset();
  guarded(*listener, [&] { harness::end_row(row, failure); });
}

void gpugate_end_rows(const Listener* listener) {
  guarded(*listener, [] {
    harness::end_rows();
#ifdef GPUGATE_HAS_CUDA
    harness::write_evidence();
#endif
  });
}
}
#pragma GCC visibility pop

}  // namespace gpugate::python
