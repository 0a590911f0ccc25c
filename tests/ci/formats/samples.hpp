#pragma once

#include <string>
#include <string_view>

#include "formats/results/results.hpp"
#include "refusal.hpp"

namespace gpugate::formats {

inline constexpr std::string_view json_sample = R"({
  "context": {"date": "2026-05-04T10:00:00+02:00", "host_name": "rig", "caches": [{"size": 1}]},
  "benchmarks": [
    {"name": "a/8/repeats:2", "run_type": "iteration", "real_time": 2, "time_unit": "us", "x": NaN},
    {"name": "a/8/repeats:2", "run_type": "iteration", "real_time": 4e3, "time_unit": "ns"},
    {"name": "a/8/repeats:2_mean", "run_type": "aggregate", "real_time": 3, "time_unit": "us"},
    {"name": "b", "error_occurred": true, "error_message": "wrong \"sum\"", "label": "k=v"}
  ]
})";

inline constexpr std::string_view csv_sample =
    R"(2026-05-04T10:00:00+02:00
Running ./bench
gpu: NVIDIA L4
name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,error_message,"bytes"
"a<int, 2>",10,2.5,9,us,,,"mode=pinned",,,4096
"a<int, 2>",10,3500,9,ns,,,"mode=pinned",,,4096
"a<int, 2>_mean",2,3,9,us,,,,,,4096
"a<int, 2>_cv",2,2e+08,9,us,,,,,,0
"a<int, 2>_max",2,3.5,9,us,,,,,,4096
"b",,,,,,,,true,"wrong ""sum"",
twice"
"c",,,,,,,,false,"no card"
"a_BigO",,0.19,0.19,N,,,,,,
"a_RMS",,0.02,0.02,,,,,,,
)";

inline constexpr std::string_view nvbench_sample = R"({
  "meta": {"version": {"json": {"major": 1}}},
  "devices": [
    {"id": 0, "name": "NVIDIA T4"},
    {"id": 1, "name": "NVIDIA L4", "global_memory_size": 1073741824, "ecc_state": true,
     "global_memory_bus_bandwidth": 300000000000}],
  "benchmarks": [{"name": "copy", "states": [
    {"name": "Device=1 T=unsigned int N=2^20", "device": 1, "is_skipped": false, "summaries": [
      {"tag": "nv/batch/time/gpu/mean", "data": [{"name": "value", "value": "0.001"}]},
      {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "0.002"}]}]},
    {"name": "Device=1 T=I8 N=2^20", "device": 1, "summaries": null, "is_skipped": true,
     "skip_reason": "Too narrow."},
    {"name": "Device=1 T=I8 N=2^40", "device": 1, "summaries": null, "is_skipped": true,
     "skip_reason": "Unexpected error: out of memory"}]}]
})";

inline std::string reading_refusal(std::string_view text) {
  return refusal_of([&] { parse_process(text, "x"); });
}

}  // namespace gpugate::formats
