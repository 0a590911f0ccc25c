#pragma once

// Everything that a benchmark needs. GPUGATE_HAS_CUDA is defined where the harness has GPU support.

#include "gpugate/harness/bench.hpp"
#include "gpugate/harness/registration.hpp"

#ifdef GPUGATE_HAS_CUDA
#include "gpugate/cuda/buffer.hpp"
#include "gpugate/cuda/device.hpp"
#include "gpugate/cuda/error.hpp"
#include "gpugate/cuda/stream.hpp"
#endif
