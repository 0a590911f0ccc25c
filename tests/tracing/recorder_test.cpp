#include "tracing/recorder.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "fake_cuda.hpp"
#include "tracing/marked_work.hpp"

namespace gpugate::tracing {
namespace {

using testing::HasSubstr;
using testing::Not;

class RecorderTest : public testing::Test {
 protected:
  RecorderTest() {
    fake_cuda::stand_in();
    fake_cuda::refuse(false);
  }

  static std::string written_by(const Recorder& recorder) {
    const std::string path = testing::TempDir() + "evidence-" + std::to_string(getpid()) + ".json";
    recorder.write(path);
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    std::filesystem::remove(path);
    return text.str();
  }

  static std::string recording_of(const std::function<void()>& work) {
    Recorder recorder;
    recorder.start();
    recorder.trace("row", work);
    return written_by(recorder);
  }
};

TEST_F(RecorderTest, RecordsAKernelsShapeAndResources) {
  EXPECT_THAT(recording_of([] { fake_cuda::launch("add", 100, 256, 16); }),
              HasSubstr(R"("grid":[100,1,1],"block":[256,1,1],"registers":16,)"
                        R"("architecture":"sm_90","occupancy_percent":100})"));
}

TEST_F(RecorderTest, SmallBlocksAndManyRegistersLimitOccupancy) {
  EXPECT_THAT(recording_of([] { fake_cuda::launch("add", 1, 32, 16); }),
              HasSubstr(R"("occupancy_percent":50})"));
  EXPECT_THAT(recording_of([] { fake_cuda::launch("add", 1, 256, 128); }),
              HasSubstr(R"("occupancy_percent":25})"));
}

TEST_F(RecorderTest, RecordsCopiesFromOtherThreadsWithTheirMemory) {
  EXPECT_THAT(recording_of([] { std::jthread(fake_cuda::copy_in, 5'000'000'000, true); }),
              HasSubstr(R"("bytes":5000000000,"source":"pinned","destination":"device")"));
}

TEST_F(RecorderTest, CountsTheWorksWaitsButNotItsOwn) {
  const std::string file = recording_of(fake_cuda::synchronize_stream);
  EXPECT_THAT(file, HasSubstr(R"("name":"cudaStreamSynchronize",)"));
  EXPECT_THAT(file, Not(HasSubstr("cuCtxSynchronize")));
}

TEST_F(RecorderTest, LeavesOutWorkBeforeAndAfterTheTrace) {
  Recorder recorder;
  recorder.start();
  fake_cuda::launch("warm_up", 1, 32, 16);
  recorder.trace("row", [] { fake_cuda::launch("timed", 1, 32, 16); });
  fake_cuda::launch("check", 1, 32, 16);
  EXPECT_THAT(written_by(recorder), testing::AllOf(HasSubstr("timed"), Not(HasSubstr("warm_up")),
                                                   Not(HasSubstr("check"))));
}

TEST_F(RecorderTest, KeepsNoTraceOfWorkThatThrows) {
  Recorder recorder;
  recorder.start();
  EXPECT_THROW(recorder.trace("row", [] { throw std::logic_error("wrong"); }), std::logic_error);
  EXPECT_THAT(written_by(recorder), Not(HasSubstr("row")));
}

TEST_F(RecorderTest, TurnsAnIncompleteTraceIntoAGap) {
  const std::string file = recording_of([] {
    fake_cuda::launch("add", 1, 32, 16);
    fake_cuda::drop_record();
  });
  EXPECT_THAT(file, HasSubstr("row was not traced: 1 of its records"));
  EXPECT_THAT(file, HasSubstr(R"("activities":{})"));
}

TEST_F(RecorderTest, SplitsTheWorkAtEachMarker) {
  Recorder recorder;
  recorder.start();
  fake_cuda::launch("flush", 1, 32, 16, 50'000);
  fake_cuda::launch("_Z19gpugate_clock_probePf", 1, 1, 16);
  fake_cuda::launch("add", 1, 32, 16, 7000);
  std::jthread(fake_cuda::copy_in, 1, true).join();
  fake_cuda::launch("_Z19gpugate_clock_probePf", 1, 1, 16);
  fake_cuda::launch("add", 1, 32, 16, 6000);
  using testing::FieldsAre;
  EXPECT_THAT(recorder.take_work(), testing::ElementsAre(FieldsAre(1, 50'000, 0, 0, false),
                                                         FieldsAre(2, 8000, 1000, 0, false),
                                                         FieldsAre(1, 6000, 0, 0, false)));
  EXPECT_THAT(recorder.take_work(), testing::ElementsAre(FieldsAre(0, 0, 0, 0, false)));
}

TEST_F(RecorderTest, CountsTheMemorySinceTheLastLook) {
  Recorder recorder;
  recorder.start();
  fake_cuda::allocate(1000);
  recorder.take_work();
  EXPECT_EQ(recorder.memory().bytes, 1000);
  recorder.forget_memory();
  fake_cuda::allocate(30);
  recorder.take_work();
  EXPECT_EQ(recorder.memory().peak_bytes, 30);
}

TEST(GpuUsage, CountsOverlapOnceAndForgetsWhatWasReleased) {
  BusyTime busy;
  EXPECT_EQ(busy.add({.start_ns = 50, .end_ns = 70}), 20);
  EXPECT_EQ(busy.add({.start_ns = 10, .end_ns = 20}), 10);
  EXPECT_EQ(busy.add({.start_ns = 15, .end_ns = 60}), 30);
  HeldMemory memory;
  for (const auto& [address, bytes] : {std::pair(1U, 100), {9, 0}, {2, 50}, {1, 0}, {3, 70}}) {
    memory.add({.bytes = bytes, .address = address});
  }
  EXPECT_EQ(memory.bytes, 120);
  EXPECT_EQ(memory.peak_bytes, 150);
}

TEST_F(RecorderTest, LeavesOutPolling) {
  EXPECT_THAT(recording_of(fake_cuda::query_event), HasSubstr(R"("row":[])"));
}

TEST_F(RecorderTest, RunsTheWorkAndSaysWhyWhenCuptiRefuses) {
  fake_cuda::refuse(true);
  int runs = 0;
  EXPECT_THAT(
      recording_of([&] { ++runs; }),
      HasSubstr("timed by events, and not traced: CUPTI could not start tracing (CUPTI_ERROR_"));
  EXPECT_EQ(runs, 1);
}

TEST_F(RecorderTest, NamesTheFileThatItCannotWrite) {
  EXPECT_THAT([] { Recorder().write("/no/such/folder/evidence.json"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("/no/such/folder")));
}

TEST(MarkedWork, IsProfiledWhileItRunsAndNoLongerEvenIfItThrows) {
  bool was_profiled = false;
  run_marked([&] { was_profiled = fake_cuda::is_profiling(); });
  EXPECT_TRUE(was_profiled);
  EXPECT_FALSE(fake_cuda::is_profiling());
  EXPECT_THROW(run_marked([] { throw std::logic_error("wrong"); }), std::logic_error);
  EXPECT_FALSE(fake_cuda::is_profiling());
}

}  // namespace
}  // namespace gpugate::tracing
