#pragma once

#include <span>
#include <type_traits>

#include "../huge_pages.hpp"
#include "gpugate/harness.hpp"
#include "vector_add/device_pattern.hpp"

namespace vector_add {

// Times one copy of `size` floats between two kinds of memory.
template <typename From, typename To>
void time_copy_of(gpugate::Bench& bench, std::size_t size, gpugate::Clock clock) {
  namespace cuda = gpugate::cuda;
  const std::vector<float>& values = pattern<float>().a;
  const cuda::Buffer<float, From> from(size);
  const cuda::Buffer<float, To> to(size);
  if constexpr (std::is_same_v<From, cuda::PageableMemory>) {
    prefer_huge_pages(std::as_writable_bytes(from.span()));
  }
  if constexpr (std::is_same_v<To, cuda::PageableMemory>) {
    prefer_huge_pages(std::as_writable_bytes(to.span()));
  }
  if constexpr (From::host_accessible) {
    fill_repeating(std::as_writable_bytes(from.span()), values);
  } else {
    fill_repeating_on_device(from.data(), from.size(), values);
  }
  // Fresh memory may still hold the last row's right answer.
  if constexpr (To::host_accessible) {
    std::ranges::fill(to.span(), 0.0F);
  } else {
    cuda::check(cudaMemset(to.data(), 0, to.bytes()));
  }

  constexpr bool on_card = !From::host_accessible && !To::host_accessible;
  bench.bytes(on_card ? 2 * to.bytes() : to.bytes());
  bench.measure(
      [&](cudaStream_t stream) { cuda::copy_async(to.data(), from.data(), to.bytes(), stream); },
      {.clock = clock, .host_bound = !on_card});

  if constexpr (To::host_accessible) {
    bench.check(repeats(std::as_bytes(to.span()), values));
  } else {
    bench.check(count_differences_on_device(to.data(), to.size(), values) == 0);
  }
}

template <typename From, typename To>
void time_copy(gpugate::Bench& bench) {
  constexpr bool blocks = std::is_same_v<From, gpugate::cuda::PageableMemory> ||
                          std::is_same_v<To, gpugate::cuda::PageableMemory> ||
                          (From::host_accessible && To::host_accessible);
  time_copy_of<From, To>(bench, bench.size(),
                         blocks ? gpugate::Clock::host : gpugate::Clock::device);
}

}  // namespace vector_add
