"""A kernel in each of Triton, PyTorch and CuPy."""
