#include "tracing/session.hpp"

#include <cupti_runtime_cbid.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include "tracing/cupti_library.hpp"
#include "tracing/cupti_records.hpp"

namespace gpugate::tracing {
namespace {

// The plain KERNEL kind would run kernels one at a time, and so hide their overlap.
constexpr std::array traced_kinds{
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_MEMCPY2,           CUPTI_ACTIVITY_KIND_MEMSET,
    CUPTI_ACTIVITY_KIND_RUNTIME,           CUPTI_ACTIVITY_KIND_DRIVER};
constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

// CUPTI's buffer callbacks carry no user data, so what they need is global.
struct Receiver {
  std::mutex mutex;
  Session::Sink sink;
  void (*report_gap)(const std::string&) = nullptr;
};

Receiver& receiver() {
  // Never destroyed, since CUPTI calls back during the program's exit.
  static auto* const instance = new Receiver;
  return *instance;
}

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *size = *buffer == nullptr ? 0 : buffer_bytes;
  *most_records = 0;  // as many as fit
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t used) {
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(buffer, std::free);
  Batch batch;
  cupti().cuptiActivityGetNumDroppedRecords(context, stream, &batch.lost);
  CUpti_Activity* record = nullptr;
  while (used > 0 && cupti().cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    auto activity = read_record(*record);
    if (!activity) {
      continue;
    }
    if (activity->start_ns == 0 || activity->end_ns < activity->start_ns) {
      batch.lost += activity->kind == "call" ? 0 : 1;  // a call may well be under way
    } else {
      batch.activities.push_back(std::move(*activity));
    }
  }
  const std::lock_guard lock(receiver().mutex);
  if (receiver().sink) {
    receiver().sink(std::move(batch));
  }
}

void stop_tracing() {
  for (const auto kind : traced_kinds) {
    cupti().cuptiActivityDisable(kind);
  }
  Session::flush_all();
  const std::lock_guard lock(receiver().mutex);
  receiver().sink = nullptr;
}

void start_unified_memory_counters() {
  std::vector<CUpti_ActivityUnifiedMemoryCounterConfig> counters;
  for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOD,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_CPU_PAGE_FAULT_COUNT}) {
    counters.push_back(
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, kind, 0, 1});
  }
  constexpr std::string_view what = "count unified memory's migrations and page faults";
  require(cupti().cuptiActivityConfigureUnifiedMemoryCounter(counters.data(), counters.size()),
          what);
  require(cupti().cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER), what);
}

void CUPTIAPI on_driver_event(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId /*id*/,
                              const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
    if (static_cast<const CUpti_CallbackData*>(data)->callbackSite == CUPTI_API_ENTER) {
      Session::flush_finished();
    }
    return;
  }
  // The counters can be set up only now: after the driver has started, before the first context.
  try {
    start_unified_memory_counters();
  } catch (const TracingUnavailable& error) {
    receiver().report_gap(error.what());
  }
}

}  // namespace

Session::Session(Sink sink) {
  const Cupti& library = cupti();
  {
    const std::lock_guard lock(receiver().mutex);
    if (receiver().sink) {
      throw TracingUnavailable("this process is being traced already");
    }
    receiver().sink = std::move(sink);
  }
  try {
    require(library.cuptiActivityRegisterCallbacks(lend_buffer, take_buffer), "start");
    for (const auto kind : traced_kinds) {
      require(library.cuptiActivityEnable(kind), "start tracing");
    }
  } catch (const TracingUnavailable&) {
    stop_tracing();
    throw;
  }
}

Session::~Session() { stop_tracing(); }

void Session::flush_finished() { cupti().cuptiActivityFlushAll(0); }

void Session::flush_all() { cupti().cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

std::uint64_t Session::now_ns() {
  std::uint64_t time = 0;
  cupti().cuptiGetTimestamp(&time);
  return time;
}

void Session::follow_driver(bool count_unified_memory, void (*report_gap)(const std::string&)) {
  receiver().report_gap = report_gap;
  constexpr std::string_view what = "follow device resets and unified memory";
  try {
    CUpti_SubscriberHandle subscriber = nullptr;
    require(cupti().cuptiSubscribe(&subscriber, on_driver_event, nullptr), what);
    require(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API,
                                        CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020),
            what);
    if (count_unified_memory) {
      require(cupti().cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                          CUPTI_CBID_RESOURCE_CU_INIT_FINISHED),
              what);
    }
  } catch (const TracingUnavailable& error) {
    report_gap(error.what());
  }
}

}  // namespace gpugate::tracing
