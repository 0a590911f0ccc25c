"""Gates the speed of kernels that are written in Python, through the pytest fixture `gpugate`."""

from gpugate.bench import Bench

__all__ = ["Bench"]
