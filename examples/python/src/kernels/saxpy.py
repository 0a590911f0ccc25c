"""A CUDA kernel that CuPy compiles."""

import cupy

THREADS = 256

_kernel = cupy.RawKernel(
    """extern "C" __global__
    void saxpy(float a, const float* x, const float* y, float* out, long long size) {
      const long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
      if (i < size) out[i] = a * x[i] + y[i];
    }""",
    "saxpy",
)


def saxpy(a: float, x: cupy.ndarray, y: cupy.ndarray) -> cupy.ndarray:
    out = cupy.empty_like(x)
    blocks = (x.size + THREADS - 1) // THREADS
    _kernel((blocks,), (THREADS,), (cupy.float32(a), x, y, out, cupy.int64(x.size)))
    return out
