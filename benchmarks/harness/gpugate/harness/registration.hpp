#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "gpugate/harness/axes.hpp"
#include "gpugate/harness/bench.hpp"
#include "gpugate/harness/call_site.hpp"
#include "gpugate/harness/type_axis.hpp"

namespace gpugate {

namespace harness {

void add(const std::string& name, const std::vector<std::size_t>& sizes,
         const BenchFunction& function, const Build& build);

void add_crossed(const std::string& name, const std::vector<Axes>& axes,
                 const BenchFunction& function, const Build& build);

// Registering happens before `main`, where nothing may throw. `run_benchmarks` prints the problem.
void refuse(const std::string& name, const std::string& problem);

template <typename T>
inline constexpr bool is_size =
    std::is_convertible_v<T, std::size_t> && !std::is_floating_point_v<T>;

template <typename T>
bool is_negative([[maybe_unused]] const T& size) {
  if constexpr (std::is_signed_v<T>) {
    return size < 0;
  } else {
    return false;
  }
}

// What GPUGATE_BENCHMARK defines.
struct Registration {
  template <typename... Arguments>
  Registration(const Build& build, const char* text, const BenchFunction& function,
               Arguments... arguments) {
    const std::string name = function_name_in(text);
    if constexpr ((is_size<Arguments> && ...)) {
      if ((is_negative(arguments) || ...)) {
        refuse(name, "a size is negative");
      } else {
        add(name, {static_cast<std::size_t>(arguments)...}, function, build);
      }
    } else {
      static_assert((std::is_same_v<Arguments, Axes> && ...),
                    "GPUGATE_BENCHMARK takes whole sizes, or else axis() and points(); types() "
                    "needs GPUGATE_BENCHMARK_TEMPLATE");
      add_crossed(name, {arguments...}, function, build);
    }
  }
};

// What GPUGATE_BENCHMARK_TEMPLATE defines. `call` takes a Bench, and a Type for each type axis.
struct TemplateRegistration {
  template <typename Call, typename... Arguments>
  TemplateRegistration(const Build& build, const char* text, const Call& call,
                       const Arguments&... axes) {
    add_crossed(function_name_in(text), {axes_in(axes)...}, TypeChoice<>::bind(call, axes...),
                build);
  }
};

}  // namespace harness

// Registers the row `name/SIZE` for each size, or the one row `name` where there are none.
[[maybe_unused]] static bool add_benchmark(const std::string& name,
                                           const std::vector<std::size_t>& sizes,
                                           const BenchFunction& function) {
  harness::add(name, sizes, function, harness::this_build);
  return true;
}

// Registers a row for each combination of the axes' points, such as `name/M:64/layout:nt`.
[[maybe_unused]] static bool add_benchmark(const std::string& name,
                                           std::initializer_list<Axes> axes,
                                           const BenchFunction& function) {
  harness::add_crossed(name, axes, function, harness::this_build);
  return true;
}

// Runs what is registered, under Google Benchmark's flags. gpugate::harness_main calls it.
// Returns the exit code: a failure is printed, and no `std::exception` leaves it.
int run_benchmarks(int argc, char** argv);

}  // namespace gpugate

#define GPUGATE_PASTE(left, right) left##right
#define GPUGATE_NUMBERED_NAME(number) GPUGATE_PASTE(gpugate_registered_, number)

// GPUGATE_BENCHMARK(transpose, 1024, 4096) registers transpose/1024 and transpose/4096.
// GPUGATE_BENCHMARK(blur, gpugate::axis("radius", {1, 4})) registers blur/radius:1 and
// blur/radius:4.
#define GPUGATE_BENCHMARK(...)                                                          \
  [[maybe_unused]] static const ::gpugate::harness::Registration GPUGATE_NUMBERED_NAME( \
      __COUNTER__) {                                                                    \
    ::gpugate::harness::this_build, #__VA_ARGS__, __VA_ARGS__                           \
  }

// For a function template, whose arguments are the row's types in the order of their axes.
// GPUGATE_BENCHMARK_TEMPLATE(scale, gpugate::types<float, double>("type", {"fp32", "fp64"}))
// registers scale<float> as scale/type:fp32, and scale<double> as scale/type:fp64.
#define GPUGATE_BENCHMARK_TEMPLATE(function, ...)                                               \
  [[maybe_unused]] static const ::gpugate::harness::TemplateRegistration GPUGATE_NUMBERED_NAME( \
      __COUNTER__) {                                                                            \
    ::gpugate::harness::this_build, #function,                                                  \
        [](::gpugate::Bench& gpugate_bench, auto... gpugate_types) {                            \
          function<typename decltype(gpugate_types)::type...>(gpugate_bench);                   \
        },                                                                                      \
        __VA_ARGS__                                                                             \
  }
