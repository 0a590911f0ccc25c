#include "tracing/marked_work.hpp"

#include "tracing/devices.hpp"
#include "tracing/shared_library.hpp"

namespace gpugate::tracing {
namespace {

// The driver's calls, since a toolkit may be installed without the header of the runtime's.
class Mark {
 public:
  Mark() { driver_.find<Call>("cuProfilerStart")(); }
  ~Mark() { stop_(); }
  Mark(const Mark&) = delete;
  Mark& operator=(const Mark&) = delete;

 private:
  using Call = int (*)();

  SharedLibrary driver_{{"libcuda.so.1"}, "no NVIDIA driver was found"};
  Call stop_ = driver_.find<Call>("cuProfilerStop");
};

}  // namespace

void run_marked(const std::function<void()>& work) {
  const Mark mark;
  work();
  wait_for_devices();
}

}  // namespace gpugate::tracing
