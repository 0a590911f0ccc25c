#include <gtest/gtest.h>
#include <cstdint>
#include <map>

#include "formats/evidence/evidence.hpp"

namespace gpugate::formats {
namespace {

Activity copy_between(std::int64_t start_ns, std::int64_t end_ns, std::int64_t stream) {
  return {.kind = "copy",
          .name = "HtoD",
          .start_ns = start_ns,
          .end_ns = end_ns,
          .stream = stream,
          .bytes = 100,
          .source = "pinned",
          .destination = "device"};
}

Activity call_between(const char* name, std::int64_t start_ns, std::int64_t end_ns,
                      int thread = 1) {
  return {.kind = "call", .name = name, .start_ns = start_ns, .end_ns = end_ns, .thread = thread};
}

Activity kernel_at(std::int64_t start_ns, std::int64_t blocks) {
  return {.kind = "kernel",
          .name = "void ns::add<float>(int)",
          .start_ns = start_ns,
          .end_ns = start_ns + 10,
          .launch = {.grid = {blocks, 1, 1}, .architecture = "sm_90"}};
}

TEST(TraceOf, OverlapIsAShareOfBusyTimeNotOfAllTime) {
  EXPECT_EQ(trace_of({copy_between(0, 30, 1), copy_between(10, 20, 2), copy_between(900, 910, 1)})
                .overlap,
            0.25);
  EXPECT_EQ(trace_of({copy_between(0, 10, 1), copy_between(10, 20, 2)}).overlap, 0);
  EXPECT_EQ(trace_of({}), Trace{});
}

TEST(TraceOf, AddsUpCopiesOfOneRoute) {
  const Trace trace = trace_of({copy_between(0, 10, 1), copy_between(10, 20, 2)});
  EXPECT_EQ(trace.copies, (std::vector<Copies>{{"HtoD", "pinned", "device", 2, 200}}));
  EXPECT_EQ(trace.streams, 2);
}

TEST(TraceOf, GroupsLaunchesWhicheverCameFirst) {
  const Trace trace = trace_of({kernel_at(0, 8), kernel_at(10, 3), kernel_at(20, 8)});
  EXPECT_EQ(trace.kernels, trace_of({kernel_at(0, 3), kernel_at(10, 8), kernel_at(20, 8)}).kernels);
  ASSERT_EQ(trace.kernels.size(), 2);
  EXPECT_EQ(trace.kernels[1].count, 2);
  EXPECT_EQ(trace.architecture, "sm_90");
}

TEST(TraceOf, CountsACallOnceThoughTheRuntimeMakesItOfTheDriver) {
  const Trace trace =
      trace_of({call_between("cuStreamSynchronize", 2, 8),
                call_between("cudaStreamSynchronize", 0, 10), call_between("cudaMemcpy", 3, 5, 2),
                call_between("cudaMemcpyAsync", 20, 30), call_between("cudaMalloc", 30, 40)});
  using Counts = std::map<std::string, std::int64_t>;
  EXPECT_EQ(trace.waits, (Counts{{"cudaMemcpy", 1}, {"cudaStreamSynchronize", 1}}));
  EXPECT_EQ(trace.allocations, (Counts{{"cudaMalloc", 1}}));
}

TEST(TraceOf, TimelineStartsAtZeroAndNumbersStreamsByFirstUse) {
  constexpr std::int64_t epoch_ns = 1'798'200'000'000'000'000;
  EXPECT_EQ(
      trace_of({kernel_at(epoch_ns + 50, 1), copy_between(epoch_ns, epoch_ns + 50, 19)}).timeline,
      (std::vector<TimelineSpan>{{"copy_in", "HtoD", 0, 0, 50e-9},
                                 {"kernel", "add<float>", 1, 50e-9, 60e-9}}));
}

}  // namespace
}  // namespace gpugate::formats
