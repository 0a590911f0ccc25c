#include "vector_add/modes/job.hpp"

#include <string>

namespace vector_add {

std::size_t Operation::bytes_of(std::size_t size) const {
  if (size > SIZE_MAX / element_bytes) {
    throw gpugate::cuda::OutOfMemory(std::to_string(size) +
                                     " elements do not fit the address space");
  }
  return size * element_bytes;
}

void Job::run(cudaStream_t stream) {
  for (const Phase phase : {Phase::copy_in, Phase::kernel, Phase::copy_out}) {
    queue(phase, stream);
  }
  gpugate::cuda::check(cudaStreamSynchronize(stream));
}

}  // namespace vector_add
