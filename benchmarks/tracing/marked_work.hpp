#pragma once

#include <functional>

namespace gpugate::tracing {

// Runs the work as the only part of the program that an outside profiler looks at, where that was
// started with profiling off. CUPTI serves one tool at a time, so use no `Recorder` meanwhile.
void run_marked(const std::function<void()>& work);

}  // namespace gpugate::tracing
